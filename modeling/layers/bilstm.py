"""A bidirectional LSTM that padding cannot reach."""

import torch
from torch import Tensor, nn


def reverse_rows(values: Tensor, mask: Tensor) -> Tensor:
    """Reverse the real tokens of each right-padded row of `values` (batch, time, size)."""
    batch_size, length = mask.shape
    positions = torch.arange(length, device=mask.device)
    source = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
    source = source + length * torch.arange(batch_size, device=mask.device)[:, None]
    return values.flatten(0, 1).index_select(0, source.flatten()).view(values.shape)


class MaskedBiLstm(nn.Module):
    """Two one-way LSTMs. A packed sequence would give the same result, but misses the CPU's fused kernel."""

    def __init__(self, *, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Map right-padded (batch, time, input_size) to [forward; backward] states (batch, time, 2 * hidden_size)."""
        forward_states, _ = self.forward_lstm(inputs)
        backward_states, _ = self.backward_lstm(reverse_rows(inputs, mask))
        return torch.cat([forward_states, reverse_rows(backward_states, mask)], dim=-1)
