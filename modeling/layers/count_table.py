"""Integer tables that are looked up by hash and saved with the model's weights."""

import zlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import pad

HASH_MASK = 2**31 - 1
Hash = TypeVar("Hash", int, Tensor, NDArray[np.int64])


def hash_text(text: str) -> int:
    """A stable 31-bit hash. Zero is kept for padding."""
    return zlib.crc32(text.encode()) % HASH_MASK + 1


def hash_pair(first: Hash, second: Hash) -> Hash:
    return (first * 1_000_003 + second) & HASH_MASK


def shift(values: Tensor, steps: int) -> Tensor:
    """Give each position of (batch, time, ...) the value `steps` later, or earlier if negative, or else zero."""
    padded = pad(values, (0, 0) * (values.dim() - 2) + (max(-steps, 0), max(steps, 0)))
    return padded.narrow(1, max(steps, 0), values.shape[1])


class CountTable(nn.Module):
    """Maps a hash to a row of integers, and a hash that it lacks to zeros."""

    keys: Tensor
    values: Tensor

    def __init__(self, *, columns: int, dtype: torch.dtype = torch.int32) -> None:
        super().__init__()
        # The last row holds the largest key and zeros: every search ends inside the table, and misses read it.
        self.register_buffer("keys", torch.full((1,), HASH_MASK, dtype=torch.int32))
        self.register_buffer("values", torch.zeros(1, columns, dtype=dtype))

    def resize(self, size: int) -> None:
        """Empty the table, with room for a checkpoint's `size` rows."""
        self.keys = self.keys.new_full((size + 1,), HASH_MASK)
        self.values = self.values.new_zeros(size + 1, self.values.shape[1])

    @property
    def size(self) -> int:
        return len(self.keys) - 1

    def fill(self, rows: Mapping[int, Sequence[int]]) -> None:
        keys = sorted(rows)
        self.keys = self.keys.new_tensor([*keys, HASH_MASK])
        self.values = self.values.new_tensor([*(rows[key] for key in keys), [0] * self.values.shape[1]])

    def forward(self, hashes: Tensor) -> Tensor:
        """Map (...) to (..., columns)."""
        wanted = hashes.int().flatten()
        rows = torch.searchsorted(self.keys, wanted)
        rows = rows.masked_fill(self.keys.index_select(0, rows) != wanted, self.size)
        return self.values.index_select(0, rows).long().unflatten(0, hashes.shape)
