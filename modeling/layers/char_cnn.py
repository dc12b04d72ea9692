"""The character CNN of section 3.5 of Pei, Sun and Xu."""

import random

import torch
from torch import Tensor, nn


class CharCnn(nn.Module):
    """Encodes a word's spelling. Each distinct spelling in a batch is encoded once."""

    def __init__(self, *, num_chars: int, word_width: int, char_size: int, output_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(num_chars, char_size)
        self.convolution = nn.Conv1d(char_size, output_size, kernel_size=3, padding=1)
        generator = random.Random(0)
        self._fingerprint_weights = [generator.getrandbits(63) | 1 for _ in range(word_width)]

    def forward(self, char_ids: Tensor) -> Tensor:
        """Map (..., word_width) to (..., output_size)."""
        words = char_ids.flatten(0, -2)
        # Finding distinct 64-bit fingerprints is many times faster than finding distinct rows.
        fingerprints = (words * words.new_tensor(self._fingerprint_weights)).sum(-1)
        distinct, spelling_ids = fingerprints.unique(return_inverse=True)
        examples = torch.empty_like(distinct).scatter_(0, spelling_ids, torch.arange(len(words), device=words.device))
        encoded = self.convolution(self.embedding(words[examples]).transpose(1, 2)).amax(-1).tanh()
        return encoded.index_select(0, spelling_ids).unflatten(0, char_ids.shape[:-1])
