"""The texts of a file, each with its date and its group."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from .columns import Fields, Keys, fold, paths_of
from .dates import DateReader, Undecided
from .streams import Source
from .texts import as_text, read_rows

# When and where a text was written. Either is None if its cell is blank, or if no column was named.
Origin = tuple[date | Undecided | None, str | None]
_ROWS_TO_FIND_A_COLUMN, _LONGEST_GROUP = 1000, 200


class _Column:
    """Found by its name in any case, or in JSON by the end of its dotted path. A JSON row may lack it."""

    def __init__(self, name: str | None, flag: str, source: Source) -> None:
        self.name, self.flag, self.source = name, flag, source
        self.keys: Keys = ()
        self.seen: dict[str, None] = {}

    def __call__(self, fields: Fields) -> Any:
        if self.name is None or not (self.keys or self._find(fields, f".{fold(self.name)}")):
            return None
        value: Any = fields
        for key in self.keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _find(self, fields: Fields, ending: str) -> bool:
        paths = {keys: ".".join(keys) for keys in paths_of(fields, self.source)}
        self.seen.update(dict.fromkeys(paths.values()))
        found = [keys for keys, path in paths.items() if f".{fold(path)}".endswith(ending)]
        if len(found := [keys for keys in found if len(keys) == min(map(len, found))]) > 1:
            raise ValueError(f"{self.flag} could be any of {', '.join(map(paths.__getitem__, found))}. Name one.")
        self.keys = found[0] if found else ()
        return bool(found)

    def check(self) -> None:
        if self.name is not None and not self.keys:
            others = ", ".join(repr(name[:60]) for name in list(self.seen)[:40]) or "none"
            raise ValueError(
                f"{self.source} has no column {self.name!r} for {self.flag}. Beside the texts it has {others}."
            )


def read_dated_texts(
    source: Source, date_column: str | None, group_column: str | None, dates: DateReader
) -> Iterator[tuple[str, Origin]]:
    """Blank texts are left out. Groups that differ only in case or width are one, under the first spelling."""
    columns = date_of, group_of = (
        _Column(date_column, "--date-column", source),
        _Column(group_column, "--group-column", source),
    )
    spellings, first_spellings, number = dict[str, str](), dict[str, str](), 0
    for number, (place, value, fields) in enumerate(read_rows(source), start=1):
        when, where = date_of(fields), group_of(fields)
        if number == _ROWS_TO_FIND_A_COLUMN:
            for column in columns:
                column.check()
        if (text := as_text(value, place)).strip():
            name = "" if where is None or where != where else str(where).strip()[:_LONGEST_GROUP]
            if name not in spellings:
                spellings[name] = first_spellings.setdefault(fold(name), name)
            yield text, (dates(when, place), spellings[name] or None)
    for column in columns if number else ():
        column.check()
