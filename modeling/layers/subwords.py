"""Word vectors from hashed character n-grams."""

from torch import Tensor, nn


class SubwordEmbedding(nn.Module):
    def __init__(self, *, num_buckets: int, size: int) -> None:
        super().__init__()
        self.buckets = nn.Embedding(num_buckets, size)

    def forward(self, ngrams: Tensor, weights: Tensor) -> Tensor:
        """The weighted sum (words, size) of the vectors of each word's n-grams, (words, n-grams)."""
        return (weights[:, None] @ self.buckets(ngrams))[:, 0]
