"""Feature boosting: equations 10 and 11 of Pei, Sun and Xu."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn


class FeatureBoosting(nn.Module):
    """Scales each feature's vector by a weight that is computed from all the features of the token."""

    def __init__(self, feature_sizes: Sequence[int]) -> None:
        super().__init__()
        self.repeat = np.eye(len(feature_sizes)).repeat(feature_sizes, axis=1)
        self.weight = nn.Parameter(torch.zeros(len(feature_sizes), sum(feature_sizes)))
        self.bias = nn.Parameter(torch.ones(len(feature_sizes)))

    def forward(self, features: Tensor) -> Tensor:
        """Map the concatenated features (..., sum of sizes) to the same shape."""
        alpha = nn.functional.linear(features, self.weight, self.bias)
        # A product with a 0/1 matrix repeats each weight faster than indexing does.
        repeat = alpha.new_tensor(self.repeat)
        return features * (alpha @ repeat)
