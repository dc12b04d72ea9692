"""Moves values between a batch's words and their pieces, which are characters or subwords."""

import torch
from torch import Tensor

from .windows import widen, zero_padded


class Alignment:
    """Groups the unmasked pieces (batch, time) into words (batch, words), which are padded on the right."""

    def __init__(self, word_starts: Tensor, mask: Tensor) -> None:
        # A window may begin in the middle of a word.
        self.starts = mask & (word_starts | (mask.cumsum(1) == 1))
        numbers = self.starts.cumsum(1)
        self.word_mask = torch.arange(max(int(numbers.max()), 1), device=mask.device) < numbers[:, -1:]
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        self._word_of = (rows * self.word_mask.shape[1] + (numbers - 1).clamp(min=0)).flatten()
        self._mask = mask
        self.lengths = self._sum(mask.long()).clamp(min=1)

    def first(self, values: Tensor) -> Tensor:
        """The value at each word's first piece."""
        return self._sum(zero_padded(values, self.starts))

    def mean(self, values: Tensor) -> Tensor:
        return self._sum(zero_padded(values, self._mask)) / widen(self.lengths, values)

    def largest(self, values: Tensor) -> Tensor:
        """The largest of each word's values (batch, time), or zero if that is larger."""
        words = values.new_zeros(self.word_mask.numel())
        return words.scatter_reduce(0, self._word_of, (values * self._mask).flatten(), "amax").view_as(self.word_mask)

    def spread(self, values: Tensor) -> Tensor:
        """Give each piece its word's value."""
        return values.flatten(0, 1).index_select(0, self._word_of).unflatten(0, self._mask.shape)

    def _sum(self, values: Tensor) -> Tensor:
        words = values.new_zeros(self.word_mask.numel(), *values.shape[2:])
        return words.index_add_(0, self._word_of, values.flatten(0, 1)).unflatten(0, self.word_mask.shape)
