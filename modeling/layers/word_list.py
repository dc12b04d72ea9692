"""How often each token and phrase was slang in training, as features."""

from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor, nn

from .count_table import CountTable, hash_phrases

_ALONE, _STARTS, _INSIDE, _ENDS = _ROLES = range(4)


class WordList(nn.Module):
    """Counts, for each token and each phrase that was ever a span, its uses as a whole span and its other uses."""

    num_features = 3 * len(_ROLES)

    def __init__(self, *, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.counts = CountTable(columns=2)

    def forward(self, hashes: Tensor) -> Tensor:
        """Map (batch, time) to (batch, time, 12).

        Three numbers each describe the token alone, and the strongest longer phrase that it starts, is inside of,
        and ends: the share of uses that were a span, and the logs of the two counts.
        """
        return _match([self], hashes[None])


def _match(word_lists: Sequence[WordList], hashes: Tensor) -> Tensor:
    """The features of lists of one length, side by side, for the hashes (lists, batch, time) that each reads."""
    count, batch_size, time = hashes.shape
    length, tokens = word_lists[0].max_length, batch_size * time
    phrases = hash_phrases(hashes.flatten(0, 1), length).int().reshape(count, tokens, length)
    # A table gives zeros for what it lacks.
    counts = torch.stack([own.counts.rows(some) for own, some in zip(word_lists, phrases, strict=True)], dim=1)
    features = counts.new_zeros((tokens, count, len(_ROLES), 3), dtype=torch.float32)
    features[:, :, _ALONE] = _describe(counts[:, :, 0])

    # Longer phrases seldom match, so only their matches are visited.
    token, which, reach = counts[:, :, 1:].any(-1).nonzero(as_tuple=True)
    if len(token):
        matches, distance = _describe(counts[token, which, reach + 1]), torch.arange(length, device=hashes.device)
        last = reach[:, None] + 1
        role = torch.where(distance == last, _ENDS, distance.clamp(max=1) + _STARTS)
        # By a clash of hashes, a phrase may seem to run past the end of its row.
        covered = (distance <= last) & (token[:, None] % time + distance < time)
        slots = (((token[:, None] + distance) * count + which[:, None]) * len(_ROLES) + role) * covered
        values = (matches[:, None] * covered[..., None]).view(-1, 3)
        features.view(-1, 3).scatter_reduce_(0, slots.view(-1, 1).expand_as(values), values, "amax")
    return features.view(batch_size, time, -1)


def _describe(counts: Tensor) -> Tensor:
    """Map uses as a span and other uses, (..., 2), to three features."""
    counts = counts.float()
    logs = counts.log1p()
    return torch.stack([counts[..., 0] / (counts.sum(-1) + 0.5), logs[..., 0] / 3, logs[..., 1] / 6], dim=-1)


class WordLists(nn.ModuleDict):
    """A word list for each of several inputs, such as the hashes of words and of their stems."""

    def __init__(self, inputs: Sequence[str], *, max_length: int) -> None:
        super().__init__({name: WordList(max_length=max_length) for name in inputs})
        self.num_features = len(self) * WordList.num_features

    def by_input(self) -> dict[str, WordList]:
        return cast(dict[str, WordList], dict(self.items()))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return _match(list(self.by_input().values()), torch.stack([inputs[name] for name in self]))
