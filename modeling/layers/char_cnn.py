"""The character CNN of section 3.5 of Pei, Sun and Xu."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad


def with_neighbours(states: Tensor) -> Tensor:
    """Map (batch, time, size) to [previous; own; next] (batch, time, 3 * size), with zeros past the ends."""
    padded = pad(states, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2], states, padded[:, 2:]], dim=-1)


class CharCnn(nn.Module):
    """Encodes a word's spelling."""

    def __init__(self, *, num_chars: int, char_size: int, output_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(num_chars, char_size)
        self.convolution = nn.Conv1d(char_size, output_size, kernel_size=3, padding=1)

    def forward(self, char_ids: Tensor) -> Tensor:
        """Map (words, width) to (words, output_size)."""
        # As a matrix product, so small a convolution is several times faster.
        weight, bias = self.convolution.weight.transpose(1, 2).flatten(1), cast(Tensor, self.convolution.bias)
        return linear(with_neighbours(self.embedding(char_ids)), weight).amax(1).add(bias).tanh()
