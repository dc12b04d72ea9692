"""Dropout that is cheap on a CPU, where torch's own takes an eighth of a training step."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """Each random 64-bit number decides on four values."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu and 0 < self.p < 1):
            return super().forward(input)
        numbers = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = numbers.view(torch.int16)[: input.numel()].view(input.shape)
        return input * (draws >= int(self.p * _LEVELS) - _LEVELS // 2).to(input.dtype).div_(1 - self.p)
