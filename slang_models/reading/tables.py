"""Finds a table's header. Only a known name makes a row the header, so that no text is lost as one."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest
from typing import Any

from .columns import TEXT_NAMES, Record, find_texts, fold, no_text_column
from .streams import Source

logger = logging.getLogger(__name__)
# The number of a line or row, and its cells.
Line = tuple[int, Sequence[Any]]
_MOST_HEAD_ROWS = 8
# These mark a header too, but are taken for the texts only where no other column could be.
_OTHER_NAMES = ("post", "tweet", "sentence", "review", "本文", "テキスト", "コメント", "投稿")
_USUAL_NAMES = {name + end for name in TEXT_NAMES + _OTHER_NAMES for end in ("", "s")}


def extent(cells: Sequence[Any]) -> int:
    """How far the filled cells reach."""
    return next((at for at in range(len(cells), 0, -1) if str(cells[at - 1]).strip()), 0)


def has_known_name(cells: Sequence[Any], source: Source) -> bool:
    known = {fold(source.text_column)} if source.text_column else _USUAL_NAMES.union(source.labels)
    return any(fold(cell) in known for cell in cells)


def find_header(lines: Iterable[Line], source: Source) -> int | None:
    """The header's number, or None for an empty table. The rows above it must be narrower, or be set off by a gap."""
    above: list[Line] = []
    header, rows = None, islice((line for line in lines if extent(line[1])), _MOST_HEAD_ROWS)
    for (number, cells), (following, _) in pairwise(chain(rows, [(0, [])])):
        is_set_off = above and following == number + 1 and number - 1 > above[-1][0] == above[0][0] + len(above) - 1
        # A row of group names has gaps between them.
        is_widest = all(extent(row) < extent(cells) or "" in row[1 : extent(row)] for _, row in above)
        if has_known_name(cells, source) and (is_set_off or is_widest):
            header = number
            # With a gap below it, the row may be a title such as "Comments".
            if following == number + 1:
                break
        above.append((number, cells))
    if above and header is None:
        advice = " If it has no header, add one, or read each line as a text with --input-format text."
        raise no_text_column(source, max((cells for _, cells in above), key=extent), advice)
    return header


def rows_of_table(lines: Iterable[Line], header: int, source: Source, unit: str = "Line") -> Iterator[Record]:
    """The rows below the header, less the empty ones. A cell under no name is kept if it is filled."""
    rows, name = (line for line in lines if extent(line[1])), str(source)
    while (first := next(rows))[0] < header:
        logger.warning("%s %d of %s is above the header, so it is left out as a title.", unit, first[0], name)
    (column,) = find_texts(dict.fromkeys(filter(None, names := distinct_names(first[1]))), source)
    for number, cells in rows:
        named = enumerate(zip_longest(names, cells, fillvalue=""), start=1)
        fields = {key or f"column {at}": cell for at, (key, cell) in named if key or cell != ""}
        yield f"{unit} {number} of {name}", fields.pop(column), fields


def distinct_names(header: Sequence[Any]) -> list[str]:
    """A repeated name gets its column's number."""
    names: dict[str | int, str] = {}
    for at, cell in enumerate(header, start=1):
        name = str(cell).strip()
        while name in names:
            name = f"{name} {at}"
        names[name or at] = name
    return list(names.values())
