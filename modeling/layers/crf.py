"""The weights and the loss of a linear-chain CRF: equations 5 and 6 of Pei, Sun and Xu. `text/chain.py` decodes."""

from functools import reduce

import torch
from torch import Tensor, nn

from ..text.bio import IGNORED_LABEL, BioScheme
from ..text.chain import Chain
from .scan import scan
from .tensors import as_array

# Finite, so that no sum or gradient becomes NaN.
IMPOSSIBLE = -1e9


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
        all_paths, labelled_paths = _log_partition_terms(steps).chunk(2, dim=-1)
        loss = (all_paths - labelled_paths).sum(0)
        if (loss > -IMPOSSIBLE / 2).any():
            raise ValueError(
                f"The labels are not a legal sequence of {self.scheme.labels}: "
                "an I- label must follow the B- or I- label of its type."
            )
        return loss

    def chain(self) -> Chain:
        return Chain(self.scheme, *map(as_array, (self.transitions, self.start_scores, self.end_scores)))

    def _steps(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The term of equation 5 for each position and pair of tags."""
        transitions, start_scores = (
            torch.where(torch.from_numpy(legal).to(mask.device), scores.float(), IMPOSSIBLE)
            for legal, scores in (
                (self.scheme.may_follow, self.transitions),
                (self.scheme.may_start, self.start_scores),
            )
        )
        stay = torch.full_like(transitions, IMPOSSIBLE).fill_diagonal_(0)

        mask = mask.T.contiguous()[:, None, None]
        count = mask.cumsum(0)
        scores = emissions.permute(1, 2, 0).contiguous()[:, None] + (count == count[-1]) * self.end_scores[:, None]
        steps = torch.where(count == 1, start_scores[:, None], transitions[..., None]) + scores
        return torch.where(mask, steps, stay[..., None])


def _forward_scores(steps: Tensor) -> Tensor:
    """Scores (time + 1, tags, batch) of the paths that end in each tag, up to a constant for each position.

    Dropping the constants keeps float32 exact enough on a million tokens.
    """

    def apply(state: Tensor, step: Tensor) -> Tensor:
        state = (state.unsqueeze(-2) + step).logsumexp(-3)
        return state - state.amax(-2, keepdim=True)

    def compose(first: Tensor, second: Tensor) -> Tensor:
        joined = reduce(
            torch.logaddexp, (first[:, :, tag, None] + second[:, None, tag] for tag in range(first.shape[1]))
        )
        return joined - joined.amax((1, 2), keepdim=True)

    return scan(steps.new_zeros(steps.shape[2:]), steps, apply=apply, compose=compose)


def _log_partition_terms(steps: Tensor) -> Tensor:
    """What each position (time, batch) adds to the log of the sum over all paths.

    A step's gradient is its probability, so one sweep from each end spares autograd the loop over time.
    """
    with torch.no_grad():
        forward, backward = _forward_scores(torch.cat([steps, steps.flip(0).transpose(1, 2)], -1))[:-1].chunk(2, -1)
        reaching = forward.log_softmax(1).unsqueeze(2) + steps
        chances = (reaching + backward.flip(0).unsqueeze(1)).flatten(1, 2).softmax(1)
    return reaching.flatten(1, 2).logsumexp(1) + (chances * (steps - steps.detach()).flatten(1, 2)).sum(1)
