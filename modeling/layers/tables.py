"""Count tables as buffers, so that they are saved with a model's weights."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ..text.count_table import CountTable
from ..text.terms import TERM_COLUMNS


class StoredTable(nn.Module):
    keys: Tensor
    values: Tensor

    def __init__(self, *, columns: int, dtype: torch.dtype = torch.int32, key_type: torch.dtype = torch.int32) -> None:
        super().__init__()
        self.last_key = torch.iinfo(key_type).max
        self.register_buffer("keys", torch.full((1,), self.last_key, dtype=key_type))
        self.register_buffer("values", torch.zeros(1, columns, dtype=dtype))

    def resize(self, size: int) -> None:
        """Empty the table, with room for a checkpoint's `size` rows."""
        self.keys = self.keys.new_full((size + 1,), self.last_key)
        self.values = self.values.new_zeros(size + 1, self.values.shape[1])

    @property
    def size(self) -> int:
        return len(self.keys) - 1

    @property
    def table(self) -> CountTable:
        return CountTable(self.keys.numpy(force=True), self.values.numpy(force=True))

    @table.setter
    def table(self, table: CountTable) -> None:
        self.keys, self.values = torch.tensor(table.keys).to(self.keys), torch.tensor(table.values).to(self.values)

    def fill(self, rows: Mapping[int, Sequence[int]]) -> None:
        self.table = CountTable.from_rows(rows, self.values.shape[1])


def stored_terms() -> StoredTable:
    return StoredTable(columns=len(TERM_COLUMNS), dtype=torch.uint8, key_type=torch.int64)


def stored_word_list() -> nn.Module:
    """Its table is `counts`: each phrase's uses as a span, and its other uses."""
    return nn.ModuleDict({"counts": StoredTable(columns=2)})
