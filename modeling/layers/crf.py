"""A linear-chain conditional random field over BIO labels: equations 5 and 6 of Pei, Sun and Xu."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .bio import IGNORED_LABEL, BioScheme
from .scan import Operation, scan

# Finite, so that no sum or gradient becomes NaN.
IMPOSSIBLE = -1e9
# Running sums over this many tokens stay within that rounding.
_LONGEST_SCREENED, _ROUNDING = 512, 0.05


class Decoding(NamedTuple):
    """The best tags (batch, time), each tag's log-probability (batch, time, tags), and log P(all `O`) (batch,)."""

    tags: Tensor
    log_marginals: Tensor
    log_no_span: Tensor


class ConditionalRandomField(nn.Module):
    """Scores legal tag sequences only. Masked positions, wherever they are, are left out of the chain.

    Inside, tensors are laid out (time, previous tag, tag, batch) and are float32 at any model precision.
    """

    def __init__(self, scheme: BioScheme) -> None:
        super().__init__()
        self.scheme = scheme
        num_tags = len(scheme.labels)
        self.transitions = nn.Parameter(torch.zeros(num_tags, num_tags))
        self.start_scores = nn.Parameter(torch.zeros(num_tags))
        self.end_scores = nn.Parameter(torch.zeros(num_tags))

    def negative_log_likelihood(self, emissions: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """Equation 6, negated, for each row. A label of -100 is unknown: every tag there counts as right.

        Args:
            emissions: (batch, time, tags).
            labels: (batch, time).
            mask: (batch, time), true for the tokens of the chain.
        """
        tag_ids = torch.arange(emissions.shape[-1], device=labels.device)
        wrong = (labels != IGNORED_LABEL)[..., None] & (labels[..., None] != tag_ids)
        labelled_emissions = emissions.float().masked_fill(wrong, IMPOSSIBLE)
        steps = self._steps(torch.cat([emissions.float(), labelled_emissions]), mask.repeat(2, 1))
        all_paths, labelled_paths = _log_partition_terms(_forward_scores(steps), steps).chunk(2, dim=-1)
        loss = (all_paths - labelled_paths).sum(0)
        if (loss > -IMPOSSIBLE / 2).any():
            raise ValueError(
                f"The labels are not a legal sequence of {self.scheme.labels}: "
                "an I- label must follow the B- or I- label of its type."
            )
        return loss

    def decode(self, emissions: Tensor, mask: Tensor) -> Decoding:
        """The Viterbi path and the marginals. Both are meaningless at masked positions."""
        steps = self._steps(emissions.float(), mask)
        # The backward pass is a forward pass over the reversed chain, so one scan does both.
        forward, backward = _forward_scores(torch.cat([steps, steps.flip(0).transpose(1, 2)], dim=-1)).chunk(2, dim=-1)
        log_marginals = (forward + backward.flip(0))[1:].log_softmax(1).permute(2, 0, 1)
        # A path whose tags are together over half likely is the best one, and most rows have such a path.
        best, tags = log_marginals.detach().max(-1)
        if (best.expm1() * mask).sum(1).amin() <= -0.5:
            tags = _viterbi(steps.detach()).T
        return Decoding(tags, log_marginals, self._log_all_outside(forward, steps))

    def log_no_span(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The log-probability that every tag is `O`, (batch,), at a third of the cost of `decode`."""
        steps = self._steps(emissions.float(), mask)
        return self._log_all_outside(_forward_scores(steps), steps)

    def may_have_span(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """(batch,), false where no single span would score above `O`s, whatever stood around it."""
        if mask.shape[1] > _LONGEST_SCREENED:
            return mask.any(1)
        transitions, starts, ends = (
            scores.tolist() for scores in (self.transitions, self.start_scores, self.end_scores)
        )
        tags, bonuses = _span_bonuses(self.scheme, transitions, starts, ends)
        outside = self.scheme.outside
        gains = (emissions.float()[..., tags] - emissions[..., outside, None]).add_(
            torch.tensor(bonuses, device=mask.device)
        )
        opening, continuing = gains.chunk(2, dim=-1)
        # The best span that ends at each token, as in the search for a largest subarray.
        so_far = (continuing * mask[..., None]).cumsum_(1)
        best = torch.where(mask[..., None], opening - so_far, IMPOSSIBLE).cummax(1).values.add_(so_far)
        return best.amax((1, 2)) > -_ROUNDING

    def _log_all_outside(self, forward: Tensor, steps: Tensor) -> Tensor:
        outside = self.scheme.outside
        return (steps[:, outside, outside] - _log_partition_terms(forward, steps)).sum(0).clamp(max=0)

    def _legal_scores(self) -> tuple[Tensor, Tensor]:
        """The transitions and the start scores."""
        rules = self.scheme.rules(self.transitions.device)
        return (
            torch.where(rules.may_follow, self.transitions.float(), IMPOSSIBLE),
            torch.where(rules.may_start, self.start_scores.float(), IMPOSSIBLE),
        )

    def _steps(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The term of equation 5 for each position and pair of tags."""
        transitions, start_scores = self._legal_scores()
        stay = torch.full_like(transitions, IMPOSSIBLE).fill_diagonal_(0)

        mask = mask.T.contiguous()[:, None, None]
        count = mask.cumsum(0)
        scores = emissions.permute(1, 2, 0).contiguous()[:, None] + (count == count[-1]) * self.end_scores[:, None]
        steps = torch.where(count == 1, start_scores[:, None], transitions[..., None]) + scores
        return torch.where(mask, steps, stay[..., None])


def _span_bonuses(
    scheme: BioScheme, transitions: list[list[float]], starts: list[float], ends: list[float]
) -> tuple[list[int], list[float]]:
    """Each type's `B-` tag and then its `I-` tag, and the most that transitions can add for a token with that tag.

    A `B-` tag is credited with entering the span and with leaving it. So few numbers are faster outside tensors.
    """
    outside, from_outside = scheme.outside, transitions[scheme.outside]
    staying, openers = from_outside[outside], [outside, *(begin for begin, _ in scheme.span_tags)]
    opening, continuing = [], []
    for begin, inside in scheme.span_tags:
        entering = max(from_outside[begin] - staying, starts[begin] - starts[outside])
        leaving = max(
            max(ends[last] - ends[outside], *(transitions[last][tag] - from_outside[tag] for tag in openers))
            for last in (begin, inside)
        )
        opening.append(entering + leaving)
        continuing.append(max(transitions[begin][inside], transitions[inside][inside]) - staying)
    return [pair[place] for place in (0, 1) for pair in scheme.span_tags], opening + continuing


def _rescaled_scan(steps: Tensor, total: Callable[[Tensor, int], Tensor], add: Operation) -> Tensor:
    """Scores (time + 1, tags, batch) of the paths that end in each tag, up to a constant for each position.

    Dropping the constants keeps float32 exact enough on a million tokens.
    """

    def apply(state: Tensor, step: Tensor) -> Tensor:
        state = total(state.unsqueeze(-2) + step, -3)
        return state - state.detach().amax(-2, keepdim=True)

    def compose(first: Tensor, second: Tensor) -> Tensor:
        joined = reduce(add, (first[:, :, tag, None] + second[:, None, tag] for tag in range(first.shape[1])))
        return joined - joined.detach().amax((1, 2), keepdim=True)

    return scan(steps.new_zeros(steps.shape[2:]), steps, apply=apply, compose=compose)


def _forward_scores(steps: Tensor) -> Tensor:
    return _rescaled_scan(steps, torch.logsumexp, torch.logaddexp)


def _log_partition_terms(forward: Tensor, steps: Tensor) -> Tensor:
    """What each position (time, batch) adds to the log of the sum over all paths."""
    return (forward[:-1].log_softmax(1).unsqueeze(2) + steps).flatten(1, 2).logsumexp(1)


def _viterbi(steps: Tensor) -> Tensor:
    """The best path, (time, batch)."""

    def follow(tags: Tensor, pointers: Tensor) -> Tensor:
        return pointers.gather(-2, tags)

    best = _rescaled_scan(steps, torch.amax, torch.maximum)
    backpointers = (best[1:-1].unsqueeze(2) + steps[1:]).max(1).indices
    last_tags = best[-1].max(0, keepdim=True).indices
    return scan(last_tags, backpointers.flip(0), apply=follow, compose=follow).flip(0).squeeze(1)
