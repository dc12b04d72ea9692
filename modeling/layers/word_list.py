"""How often each token and phrase was slang in training, as features."""

from collections.abc import Mapping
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
        found, counts = self.counts.find(hash_phrases(hashes, self.max_length))
        counts = counts.float()
        as_span, other = counts.unbind(1)
        log_as_span, log_other = counts.log1p().unbind(1)
        matches = torch.stack([as_span / (as_span + other + 0.5), log_as_span / 3, log_other / 6], dim=1)

        token, reach = found // self.max_length, found % self.max_length
        features = matches.new_zeros(hashes.numel() * len(_ROLES), 3)
        slots = token * len(_ROLES)
        if reach.any():
            match = torch.repeat_interleave(reach + 1)
            distance = torch.arange(len(match), device=match.device) - (reach.cumsum(0) - reach)[match] - match
            reach = reach[match]
            role = torch.where(distance == reach, _ENDS, torch.where(distance == 0, _STARTS, _INSIDE)) * (reach > 0)
            # By a clash of hashes, a phrase may seem to run past the end of its row.
            within = token[match] % hashes.shape[1] + distance < hashes.shape[1]
            slots, matches = (slots[match] + distance * len(_ROLES) + role)[within], matches[match[within]]
        features.scatter_reduce_(0, slots[:, None].expand_as(matches), matches, "amax")
        return features.view(*hashes.shape, self.num_features)


class WordLists(nn.ModuleDict):
    """A word list for each of several inputs, such as the hashes of words and of their stems."""

    def __init__(self, max_lengths: Mapping[str, int]) -> None:
        super().__init__({name: WordList(max_length=length) for name, length in max_lengths.items()})
        self.num_features = len(self) * WordList.num_features

    def by_input(self) -> dict[str, WordList]:
        return cast(dict[str, WordList], dict(self.items()))

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return torch.cat([word_list(inputs[name]) for name, word_list in self.items()], dim=-1)
