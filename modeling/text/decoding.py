"""From a network's scores to each token's tag: whole words, the threshold, and logits that any pipeline can read."""

from collections.abc import Mapping

import numpy as np

from .bio import BioScheme
from .chain import Chain, Decoding
from .encoded_texts import EncodedTexts, Flags, Floats, Integers
from .terms import Matches, term_scores

# Far enough above float32's rounding that a softmax keeps the order.
_WINNING_FACTOR = 1.0001
LOWEST_LOGIT = -100.0


class Units:
    """What a model gives one tag each: the `tagged` tokens or, with `word_starts`, the words that they are pieces of.

    A word is scored at its first piece.
    """

    def __init__(self, encoded: EncodedTexts, tagged: Flags, word_starts: Flags | None = None) -> None:
        self.encoded, (self.pieces,) = encoded, tagged.nonzero()
        self.opens, self.firsts = None, self.pieces
        if word_starts is not None:
            # Truncation may leave a text that starts in the middle of a word.
            rows = encoded.starts.searchsorted(self.pieces, "right")
            self.opens = word_starts[self.pieces] | (np.diff(rows, prepend=0) > 0)
            self.firsts = self.pieces[self.opens]
        self.starts = self.firsts.searchsorted(encoded.starts)
        self.lengths = self.firsts.searchsorted(encoded.starts + encoded.lengths) - self.starts

    def labels(self, of_tokens: Integers, scheme: BioScheme) -> Integers:
        """Widen spans to whole words: a word takes the last `B-` among its pieces, or else its first label."""
        labels = of_tokens[self.firsts]
        if self.opens is not None:
            of_pieces = of_tokens[self.pieces]
            begins = np.isin(of_pieces, scheme.first_tags) & (of_pieces != scheme.outside)
            labels[(self.opens.cumsum() - 1)[begins]] = of_pieces[begins]
        return labels

    def with_terms(
        self, scores: Floats, matches: Matches, scheme: BioScheme, weights: Mapping[str, float] | None
    ) -> Floats:
        """The tokens' scores, with a glossary's weights added. A match counts for each word that it touches."""
        if self.opens is None:
            return scores + term_scores(matches, len(scores), scheme, weights)
        first, last = (self.firsts.searchsorted(at, "right") - 1 for at in (matches.first, matches.last))
        of_words = Matches(first, last - first + 1, matches.uses).without_overlaps()
        changes = np.zeros_like(scores)
        changes[self.firsts] = term_scores(of_words, len(self.firsts), scheme, weights)
        return scores + changes

    def decode(self, scores: Floats, chain: Chain, scheme: BioScheme, threshold: float) -> Decoding:
        """The result for every token. One that is not tagged, such as a boundary, is certain to be `O`.

        The probabilities are the marginals, but for a tag that another would outweigh: it is raised just above that.
        """
        (filled,) = self.lengths.nonzero()
        found = chain.decode(scores.take(self.firsts, axis=0), self.lengths[filled])
        sentence_scores = np.zeros(len(self.lengths))
        sentence_scores[filled] = found.sentence_scores
        tags, probabilities = np.full(len(scores), scheme.outside), np.zeros(scores.shape)
        probabilities[:, scheme.outside] = 1
        tags[self.firsts], probabilities[self.firsts] = found.tags, found.probabilities
        if self.opens is not None:
            # A word's other pieces continue it, so `B-` becomes `I-` for them.
            later, words = self.pieces[~self.opens], (self.opens.cumsum() - 1)[~self.opens]
            tags[later] = scheme.later_tags[found.tags[words]]
            probabilities[later] = found.probabilities[words] @ np.eye(len(scheme.labels))[scheme.later_tags]

        _make_likeliest(probabilities, tags)
        if threshold > 0:
            spans = scheme.find_spans(tags, self.encoded.starts)
            is_weak = spans.mean(probabilities.max(1)) < threshold
            tags[spans.tokens()[is_weak.repeat(spans.lengths)]] = scheme.outside
            _make_likeliest(probabilities, tags)
        return Decoding(tags, probabilities, sentence_scores)


def _make_likeliest(probabilities: Floats, tags: Integers) -> None:
    (doubtful,) = (probabilities[np.arange(len(tags)), tags] < 0.51).nonzero()
    if len(doubtful):
        rows, chosen = probabilities[doubtful], np.arange(probabilities.shape[1]) == tags[doubtful, None]
        rows = np.maximum(rows, chosen * _WINNING_FACTOR * (rows * ~chosen).max(1, keepdims=True))
        probabilities[doubtful] = rows / rows.sum(1, keepdims=True)


def as_logits(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, np.exp(LOWEST_LOGIT))).astype(np.float32)


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
