"""The texts of a file, each with the other columns of its row."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..modeling.text.limits import check_length
from .binary import Formula, read_parquet, read_xlsx
from .columns import Fields, Record
from .delimited import read_delimited
from .json_files import JSON_START, read_json, read_jsonl
from .streams import Source

FORMATS = ("text", "csv", "tsv", "json", "jsonl", "parquet", "xlsx")
_READ_WHOLE = {"json": read_json, "js": read_json, "parquet": read_parquet, "xlsx": read_xlsx, "xlsm": read_xlsx}
_UNREAD = ("xls", "ods", "numbers", "zip", "docx", "pdf", "bz2", "xz")


def read_texts(source: Source) -> Iterator[tuple[str, Fields]]:
    yield from ((as_text(value, place), fields) for place, value, fields in read_rows(source))


def read_rows(source: Source) -> Iterator[Record]:
    """In a plain file, each line is a text. Blank lines count there, so that results line up with the input."""
    if (kind := source.extension) in _UNREAD:
        raise ValueError(f"{source} is in a format that is not read. Save it as one of: {', '.join(FORMATS)}.")
    if kind in _READ_WHOLE:
        return _READ_WHOLE[kind](source)
    is_table = kind in ("csv", "tsv") or source.text_column or source.labels
    head = list(islice(rest := source.lines(newline="" if is_table else None), 1))
    lines = chain(head, rest)
    if kind in ("jsonl", "ndjson") or (source.format is None and JSON_START.match("".join(head))):
        return read_jsonl(source, lines)
    if is_table:
        return read_delimited(source, lines)
    name = str(source)
    return ((f"Line {number} of {name}", line.removesuffix("\n"), {}) for number, line in enumerate(lines, 1))


def as_text(value: Any, place: str) -> str:
    if isinstance(value, str) and not isinstance(value, Formula):
        return check_length(value, place)
    if isinstance(value, list) and any(isinstance(part, dict) and "text" in part for part in value):
        # Telegram splits a text around its links.
        value = "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in value)
    if isinstance(value, Formula):
        raise ValueError(f"{place} has a formula with no saved value. Open the file in a spreadsheet, and save it.")
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{place} has a {type(value).__name__} where its text should be.")
    return check_length("" if value is None else str(value), place)
