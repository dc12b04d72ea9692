"""Word vectors from hashed character n-grams."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from .count_table import hash_pair, shift
from .distinct import for_distinct_words


class SubwordEmbedding(nn.Module):
    """Sums the vectors of a word's 3-grams and 4-grams, its two ends included, over the root of their number."""

    def __init__(self, *, num_buckets: int, size: int) -> None:
        super().__init__()
        self.buckets = nn.Embedding(num_buckets, size)

    def forward(self, char_ids: Tensor) -> Tensor:
        """Map zero-padded (..., width) to (..., size)."""
        return for_distinct_words(self._encode, char_ids)

    def _encode(self, words: Tensor) -> Tensor:
        chars = pad(words, (1, 0))
        second, third = shift(chars, 1), shift(chars, 2)
        trigrams = hash_pair(hash_pair(chars + 1, second), third)
        real = torch.cat([second, third], dim=1) != 0
        buckets = torch.cat([trigrams, hash_pair(trigrams, shift(chars, 3))], dim=1)[real] % self.buckets.num_embeddings
        counts = real.sum(1)
        sums = embedding_bag(buckets, self.buckets.weight, counts.cumsum(0) - counts, mode="sum")
        return sums * counts.clamp(min=1).rsqrt().to(sums.dtype)[:, None]
