"""Integer tables that are looked up by hash and saved with the model's weights."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import pad

HASH_MASK = 2**31 - 1
_MULTIPLIER = 1_000_003
Hash = TypeVar("Hash", int, Tensor, NDArray[np.int64])


def hash_text(text: str) -> int:
    """A stable 31-bit hash. Zero is kept for padding."""
    return zlib.crc32(text.encode()) % HASH_MASK + 1


def hash_pair(first: Hash, second: Hash) -> Hash:
    return (first * _MULTIPLIER + second) & HASH_MASK


def hash_phrases(hashes: Tensor, max_length: int) -> Tensor:
    """Fold `hash_pair` over the 1 to `max_length` tokens from each position of (batch, time), in a new last dimension.

    The fold is a polynomial modulo a power of two, so a running sum gives every length, and overflow does no harm.
    """
    inverse_powers, powers = _powers(max_length, hashes.device)
    runs = pad(hashes, (0, max_length - 1)).unfold(1, max_length, 1)
    return (runs * inverse_powers).cumsum_(-1).mul_(powers).bitwise_and_(HASH_MASK)


@cache
def _powers(count: int, device: torch.device) -> tuple[Tensor, ...]:
    rows = [[pow(_MULTIPLIER, sign * power, HASH_MASK + 1) for power in range(count)] for sign in (-1, 1)]
    return torch.tensor(rows, device=device).unbind()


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
        self.fill_sorted(torch.tensor(keys), torch.tensor([rows[key] for key in keys]).view(-1, self.values.shape[1]))

    def fill_sorted(self, keys: Tensor, values: Tensor) -> None:
        self.keys = pad(keys.to(self.keys), (0, 1), value=HASH_MASK)
        self.values = pad(values.to(self.values), (0, 0, 0, 1))

    def forward(self, hashes: Tensor) -> Tensor:
        """Map (...) to (..., columns)."""
        return self.rows(hashes).long()

    def rows(self, hashes: Tensor) -> Tensor:
        """The same, in the table's own type."""
        keys, wanted = self.keys, hashes.int().flatten()
        rows = torch.searchsorted(keys, wanted)
        rows.masked_fill_(keys.index_select(0, rows) != wanted, len(keys) - 1)
        return self.values.index_select(0, rows).view(*hashes.shape, -1)
