"""The best tags and their probabilities under a linear-chain CRF: equations 5 and 6 of Pei, Sun and Xu.

It works on probabilities in float64, rescaled at each token, which is faster than working on their logs.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .bio import BioScheme
from .encoded_texts import Floats, Integers, ranges
from .sweep import Sweep

# A product of three such weights is still above zero.
_LOWEST_SCORE = -200.0


class Decoding(NamedTuple):
    """For texts end to end: `tags` (tokens,), `probabilities` (tokens, tags), and each text's chance of any span."""

    tags: Integers
    probabilities: Floats
    sentence_scores: Floats


class Chain:
    """The weights of starting with a tag, of ending with it, and of following one tag with another."""

    def __init__(self, scheme: BioScheme, transitions: Floats, starts: Floats, ends: Floats) -> None:
        """The arguments are scores. Sequences that the scheme forbids are left out."""
        self.outside = scheme.outside
        self.transitions = _weights(transitions.ravel()).reshape(transitions.shape) * scheme.may_follow
        self.starts, self.ends = _weights(starts) * scheme.may_start, _weights(ends)

    @staticmethod
    def of_rules(scheme: BioScheme) -> "Chain":
        """For a model that has no CRF: every legal sequence is as good as another."""
        zeros = np.zeros(len(scheme.labels))
        return Chain(scheme, np.diag(zeros), zeros, zeros)

    @staticmethod
    def of_independent_tags(scheme: BioScheme) -> "Chain":
        """Equation 4: a softmax for each token, whatever its neighbours' tags."""
        chain = Chain.of_rules(scheme)
        chain.transitions[:] = chain.starts[:] = 1
        return chain

    def decode(self, scores: Floats, lengths: Integers) -> Decoding:
        """The Viterbi path and the marginals, for `scores` (tokens, tags) of texts that each have a token."""
        weights, starts = _weights(scores), lengths.cumsum() - lengths
        probabilities, stays = self._marginals(weights, starts, lengths)
        tags, sentence_scores = probabilities.argmax(1), np.abs(1 - np.multiply.reduceat(stays, starts))
        # A path whose tags are together over half likely is the best one, and most texts have such a path.
        (unsure,) = (np.add.reduceat(1 - probabilities.max(1), starts) >= 0.5).nonzero()
        if len(unsure):
            tokens = ranges(starts[unsure], lengths[unsure])
            tags[tokens] = self._viterbi(weights if len(tokens) == len(tags) else weights[tokens], lengths[unsure])
        return Decoding(tags, probabilities, sentence_scores)

    def _marginals(self, weights: Floats, starts: Integers, lengths: Integers) -> tuple[Floats, Floats]:
        """Also gives the chance that each token is `O` if all before it in its text are."""
        behind, ahead = self._both_ways(weights, starts, lengths)
        ahead *= weights
        marginals = behind * ahead
        marginals /= marginals.sum(1, keepdims=True)
        from_outside = self.transitions[self.outside]
        stays = from_outside[self.outside] * ahead[:, self.outside] / (ahead @ from_outside)
        stays[starts] = marginals[starts, self.outside]
        return marginals, stays

    @cached_property
    def _both_ways(self) -> Sweep:
        return Sweep([self.transitions, self.transitions.T], [self.starts, self.ends], np.add)

    @cached_property
    def _best_paths(self) -> Sweep:
        return Sweep([self.transitions], [self.starts], np.maximum)

    def _viterbi(self, weights: Floats, lengths: Integers) -> list[int]:
        ends = lengths.cumsum()
        (best,) = self._best_paths(weights, ends - lengths, lengths)
        best *= weights
        # For each token and each tag of the next, this token's best tag. A text's last token has no next.
        choices = np.array([(best * into).argmax(1).astype(np.int16) for into in self.transitions.T])
        choices[:, ends - 1] = (best[ends - 1] * self.ends).argmax(1)
        path, tag = [0] * len(best), 0
        for token in reversed(range(len(best))):
            path[token] = tag = choices.item(tag, token)
        return path


def _weights(scores: Floats) -> Floats:
    return np.exp(np.maximum(scores - scores.max(-1, keepdims=True), _LOWEST_SCORE), dtype=np.float64)
