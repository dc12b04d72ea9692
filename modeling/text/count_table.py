"""Integer tables that are looked up by hash."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FEWEST_FOR_INDEX, _SLOTS_PER_KEY, _SHARED = 256, 4, -2
# Products overflow, and their top bits depend on all those of a key.
_SCATTER = np.array(0x9E3779B97F4A7C15, np.uint64).view(np.int64)


class CountTable:
    """Maps a hash to a row of integers, and a hash that it lacks to zeros.

    The keys are sorted. The last row holds the largest key and zeros, so every search ends inside the table.
    """

    def __init__(self, keys: NDArray[Any], values: NDArray[Any]) -> None:
        self.keys, self.values, self._asked = keys, values, 0

    @staticmethod
    def from_sorted(keys: NDArray[Any], values: NDArray[Any], key_type: Any = np.int32) -> "CountTable":
        return CountTable(np.append(keys, np.iinfo(key_type).max).astype(key_type), np.pad(values, ((0, 1), (0, 0))))

    @staticmethod
    def from_rows(rows: Mapping[int, Sequence[int]], columns: int) -> "CountTable":
        keys = sorted(rows)
        values = np.array([rows[key] for key in keys], np.int64).reshape(-1, columns)
        return CountTable.from_sorted(np.array(keys, np.int64), values)

    def __call__(self, hashes: NDArray[Any]) -> NDArray[Any]:
        """Map (...) to (..., columns)."""
        wanted = hashes.astype(self.keys.dtype, copy=False)
        rows = self.keys.searchsorted(wanted) if wanted.size < _FEWEST_FOR_INDEX else self._rows_of_many(wanted)
        rows[self.keys[rows] != wanted] = -1
        return self.values.take(rows, axis=0)

    def _rows_of_many(self, wanted: NDArray[Any]) -> NDArray[Any]:
        """An index is several times faster than a search, once enough has been asked to pay for making it."""
        self._asked += wanted.size
        if self._asked < len(self.keys) / 2:
            return self.keys.searchsorted(wanted)
        rows = self._index.take(self._slots(wanted)).astype(np.intp)
        is_shared = rows == _SHARED
        rows[is_shared] = self.keys.searchsorted(wanted[is_shared])
        return rows

    @cached_property
    def _index(self) -> NDArray[np.int32]:
        """The row of the key in each slot. A negative slot counts from the end."""
        index, slots = np.full(2**self._bits, -1, np.int32), self._slots(self.keys)
        index[slots] = rows = np.arange(len(slots))
        index[slots[index[slots] != rows]] = _SHARED
        return index

    @property
    def _bits(self) -> int:
        return (_SLOTS_PER_KEY * len(self.keys)).bit_length()

    def _slots(self, keys: NDArray[Any]) -> NDArray[Any]:
        return keys.astype(np.int64, copy=False) * _SCATTER >> 64 - self._bits


# A model's tables, by their names in its checkpoint.
Tables = Mapping[str, CountTable]
