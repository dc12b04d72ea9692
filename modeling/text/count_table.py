"""Integer tables that are looked up by hash."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class CountTable(NamedTuple):
    """Maps a hash to a row of integers, and a hash that it lacks to zeros.

    The keys are sorted. The last row holds the largest key and zeros, so every search ends inside the table.
    """

    keys: NDArray[Any]
    values: NDArray[Any]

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
        rows = self.keys.searchsorted(wanted)
        rows[self.keys.take(rows) != wanted] = -1
        return self.values.take(rows, axis=0)


# A model's tables, by their names in its checkpoint.
Tables = Mapping[str, CountTable]
