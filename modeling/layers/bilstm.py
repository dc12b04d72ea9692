"""A bidirectional LSTM that padding cannot reach."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding


def row_reverser(mask: Tensor) -> Callable[[Tensor], Tensor]:
    """A function that reverses the real tokens of each right-padded row of its argument, (batch, time, size)."""
    batch_size, length = mask.shape
    positions = torch.arange(length, device=mask.device)
    source = torch.where(mask, mask.long().sum(1, keepdim=True) - 1 - positions, positions)
    source = source + length * torch.arange(batch_size, device=mask.device)[:, None]
    return lambda values: embedding(source, values.flatten(0, 1))


class MaskedBiLstm(nn.Module):
    """Two one-way LSTMs. A packed sequence would give the same result, but misses the CPU's fused kernel."""

    def __init__(self, *, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Map right-padded (batch, time, input_size) to [forward; backward] states (batch, time, 2 * hidden_size)."""
        reverse = row_reverser(mask)
        forward_states, _ = self.forward_lstm(inputs)
        backward_states, _ = self.backward_lstm(reverse(inputs))
        return torch.cat([forward_states, reverse(backward_states)], dim=-1)
