"""Moves vectors between a batch's words and their characters."""

from typing import NamedTuple

import torch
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
        # As a matrix product, this is several times faster in ONNX Runtime than a scatter.
        batch_size, words = self.word_mask.shape
        places = torch.arange(batch_size * words, device=values.device).reshape(batch_size, words, 1)
        return ((self.word_of[:, None] == places) * self.shares[:, None]).to(values.dtype) @ values

    def spread(self, values: Tensor) -> Tensor:
        """Give each character its word's vector."""
        return embedding(self.word_of, values.flatten(0, 1))
