"""ELMo's scalar mix: equation 3 of Liu and Seki."""

from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn


class ScalarMix(nn.Module):
    """γ · Σ softmax(s)_l · h_l over layers of one shape."""

    def __init__(self, num_layers: int) -> None:
        super().__init__()
        self.layer_scores = nn.Parameter(torch.zeros(num_layers))
        self.gamma = nn.Parameter(torch.ones(1))

    def forward(self, layers: Sequence[Tensor]) -> Tensor:
        weights = self.gamma * self.layer_scores.softmax(0)
        return reduce(torch.add, (weights[number] * layer for number, layer in enumerate(layers)))
