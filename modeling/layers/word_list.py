"""How often each token and phrase was slang in training, as features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

import torch
from torch import Tensor, nn

from .count_table import CountTable, hash_pair, shift


class WordList(nn.Module):
    """Counts, for each token and each phrase that was ever a span, its uses as a whole span and its other uses."""

    num_features = 12

    def __init__(self, *, max_length: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.counts = CountTable(columns=2)

    def fit(self, hashes: Tensor, spans: Sequence[tuple[int, int]]) -> None:
        """Count over the hashes of a corpus's tokens, end to end, given the (first, last) token of each span."""
        phrases = self._hash_phrases(hashes[None])[:, 0]
        as_span = Counter(int(phrases[last - first, first]) for first, last in spans if last - first < self.max_length)
        longer = phrases[1:][torch.isin(phrases[1:], torch.tensor(list(as_span), dtype=torch.long))]
        totals = Counter(phrases[0].tolist() + longer.tolist())
        self.counts.fill({key: (as_span[key], total - as_span[key]) for key, total in totals.items()})

    def forward(self, hashes: Tensor) -> Tensor:
        """Map (batch, time) to (batch, time, 12).

        Three numbers each describe the token alone, and the strongest longer phrase that it starts, is inside of,
        and ends: the share of uses that were a span, and the logs of the two counts.
        """
        as_span, other = self.counts(self._hash_phrases(hashes)).float().unbind(-1)
        matches = torch.stack([as_span / (as_span + other + 0.5), as_span.log1p() / 3, other.log1p() / 6], dim=-1)
        # A phrase that reaches `distance` tokens on, or further, covers the token at that distance.
        reaching = inside = ends = torch.zeros_like(matches[0])
        for distance in range(self.max_length - 1, 0, -1):
            inside = torch.maximum(inside, shift(reaching, -distance))
            ends = torch.maximum(ends, shift(matches[distance], -distance))
            reaching = torch.maximum(reaching, matches[distance])
        return torch.cat([matches[0], reaching, inside, ends], dim=-1)

    def _hash_phrases(self, hashes: Tensor) -> Tensor:
        """The hash of the phrase of each length that starts at each position, (max_length, batch, time)."""
        phrases = [hashes]
        for distance in range(1, self.max_length):
            phrases.append(hash_pair(phrases[-1], shift(hashes, distance)))
        return torch.stack(phrases)


class WordLists(nn.ModuleDict):
    """A word list for each of several inputs, such as the hashes of words and of their stems."""

    def __init__(self, max_lengths: Mapping[str, int]) -> None:
        super().__init__({name: WordList(max_length=length) for name, length in max_lengths.items()})
        self.num_features = len(self) * WordList.num_features

    def fit(self, inputs: Mapping[str, Tensor], spans: Sequence[tuple[int, int]]) -> None:
        for name, word_list in self.items():
            cast(WordList, word_list).fit(inputs[name], spans)

    def forward(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return torch.cat([word_list(inputs[name]) for name, word_list in self.items()], dim=-1)
