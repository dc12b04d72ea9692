"""Moves vectors between a batch's words and their characters."""

from typing import NamedTuple

from torch import Tensor
from torch.nn.functional import embedding

from .tensors import Tensors


class Alignment(NamedTuple):
    """
    Args:
        word_mask: (batch, words), padded on the right.
        word_of: (batch, time), the place of each character's word among all the batch's.
        shares: (batch, time), one over the length of each character's word, and zero at padding.
    """

    word_mask: Tensor
    word_of: Tensor
    shares: Tensor

    @staticmethod
    def of(inputs: Tensors) -> "Alignment":
        return Alignment(*(inputs[name] for name in Alignment._fields))

    def mean(self, values: Tensor) -> Tensor:
        """Map (batch, time, size) to (batch, words, size)."""
        (batch_size, words), parts = self.word_mask.shape, (values * self.shares[..., None]).flatten(0, 1)
        sums = parts.new_zeros(batch_size * words, parts.shape[1])
        return sums.scatter_add(0, self.word_of.reshape(-1, 1).expand_as(parts), parts).reshape(batch_size, words, -1)

    def spread(self, values: Tensor) -> Tensor:
        """Give each character its word's vector."""
        return embedding(self.word_of, values.flatten(0, 1))
