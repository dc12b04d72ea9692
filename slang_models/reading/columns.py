"""Finds a table's header, and its column of texts."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from .streams import Source

Fields = dict[str, Any]
# The number of a line or row, and its cells.
Line = tuple[int, Sequence[Any]]
Record = tuple[int, Fields]

HEAD_ROWS = 50
_MOST_TITLE_ROWS = 6
# They only help to tell a header from a title. Among several columns, the user still chooses.
_USUAL_NAMES = {
    name + end for name in ("comment", "message", "post", "tweet", "sentence", "review") for end in ("", "s")
}
_USUAL_NAMES |= {"body", "content", "texts"}
_NAME = re.compile(r"\w[\w-]{0,29}( [\w-]{1,29})?")


def fold(name: Any) -> str:
    return str(name).strip().casefold()


def filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if cell is not None and str(cell).strip()]


def find_text_column(names: Sequence[str], source: Source, other_names: Collection[str] = ()) -> str:
    """The column that the user named, or `text`, or the only one that is not among `other_names`."""
    wanted = source.text_column or "text"
    if wanted in names:
        return wanted
    candidates = [name for name in names if fold(name) == fold(wanted)]
    if not candidates and source.text_column is None:
        candidates = [name for name in names if fold(name) == "tokens" and "tokens" in other_names]
        candidates = candidates or [name for name in names if fold(name) not in other_names]
    if len(candidates) != 1:
        problem = f"has no column {wanted!r}" if source.text_column else "has no obvious column of texts"
        listed = ", ".join(repr(name[:40]) for name in names[:30])
        raise ValueError(f"{source} {problem}. Its columns are {listed}. Name one with --text-column.")
    return candidates[0]


def named_header(head: Sequence[Line], names: Collection[str]) -> int | None:
    """The index of the first row that has one of `names`, if the rows above it can only be titles."""
    widest_title = 0
    for index, (number, cells) in enumerate(head[: _MOST_TITLE_ROWS + 1]):
        width = len(filled(cells))
        # In a single column, only an empty row tells several titles from texts above one that reads "text".
        stands_out = width > max(widest_title, 1) or (
            widest_title < 2 and (index < 2 or number > head[index - 1][0] + 1)
        )
        if stands_out and any(fold(cell) in names for cell in cells):
            return index
        widest_title = max(widest_title, width)
    return None


def wide_header(head: Sequence[Line]) -> int | None:
    """The index of the first row of several cells, unless the rows look like one column of texts with commas."""
    index = next((index for index, (_, cells) in enumerate(head) if len(filled(cells)) > 1), None)
    if index:
        alike = sum(len(cells) == len(head[index][1]) for _, cells in head[index:])
        return index if alike > 1 and alike >= 0.9 * len(head[index:]) else None
    return index


def header_finders(names: Collection[str]) -> list[Callable[[Sequence[Line]], int | None]]:
    """The ways to find a header, the surest first."""
    return [partial(named_header, names=names), partial(named_header, names=_USUAL_NAMES), wide_header]


def records_of_table(lines: Iterable[Line], source: Source, names: Collection[str]) -> Iterator[Record]:
    """The rows under the header, by column name. Titles and empty rows are skipped. `names` are those to expect."""
    rows = ((number, cells) for number, cells in lines if any(map(_has_content, cells)))
    if not (head := list(islice(rows, HEAD_ROWS))):
        return
    index = next((at for find in header_finders(names) if (at := find(head)) is not None), None)
    index = _only_header(head, source) if index is None else index
    columns = _name_columns(head[index][1], head[index + 1 :])
    width, unused = len(columns), [at for at, name in enumerate(columns) if name is None]
    for number, cells in chain(head[index + 1 :], rows):
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        if (unused or len(cells) > width) and filled([*cells[width:], *(cells[at] for at in unused)]):
            raise ValueError(
                f"Line {number} of {source} has a cell that is under no column's name. "
                "Name the column, or put quotes around a text that holds the separator."
            )
        yield number, {name: cell for name, cell in zip(columns, cells, strict=False) if name is not None}


def _has_content(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _only_header(head: Sequence[Line], source: Source) -> int:
    """In a single column, a text must not be taken for the header, or it would be lost."""
    is_name = [bool(_NAME.fullmatch(str(filled(cells)[0]).strip())) for _, cells in head[:2]]
    if is_name == [False, True] and head[1][0] > head[0][0] + 1:
        return 1
    if is_name[0]:
        return 0
    raise ValueError(
        f"The first row of {source} doesn't look like a column's name. Add a header 'text', or name the column with "
        "--text-column. For a file of one text a line, use --input-format text."
    )


def _name_columns(header: Sequence[Any], below: Sequence[Line]) -> list[str | None]:
    """A repeated name gets a number. A column with no name gets one, or None if it seems empty."""
    names: list[str | None] = []
    for at, cell in enumerate(header):
        name = "" if cell is None else str(cell).strip()
        if not name and not any(filled(cells[at : at + 1]) for _, cells in below):
            names.append(None)
        else:
            names.append(f"{name or 'column'} {at + 1}" if not name or name in names else name)
    return names
