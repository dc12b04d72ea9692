"""Lines of CSV and JSON, in which a user's text can't act on a spreadsheet or a terminal."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .plain_text import UNSAFE, escape_keeping_breaks

# A text that already starts with the mark gets another, so that reading it back can always take one off.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠](?!\d*\.?\d+\Z)|\s*[=@]|[\t\r])")
_encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


def json_line(record: Mapping[str, Any]) -> str:
    line = _encode_json(record)
    return line if line.isprintable() else UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def csv_line(cells: Iterable[Any], *, for_terminal: bool) -> str:
    return ",".join([_cell(value, for_terminal) for value in cells])


def csv_table(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], *, for_terminal: bool) -> Iterator[str]:
    yield ",".join(columns)
    yield from (csv_line(map(row.get, columns), for_terminal=for_terminal) for row in rows)


def _cell(value: Any, for_terminal: bool) -> str:
    """Every text is quoted, as a spreadsheet may split at a semicolon. Python 3.10's `csv` can't write a NUL."""
    if isinstance(value, int | float):
        return str(value) if value == value else '""'
    text = "" if value is None else _encode_json(finite(value)) if isinstance(value, list | dict) else str(value)
    text = f"'{text}" if _FORMULA.match(text) else text
    text = (escape_keeping_breaks(text) if for_terminal else text).replace('"', '""')
    return f'"{text}"'


def as_typed(cell: Any) -> Any:
    """A text that we wrote in a CSV cell, less the mark that keeps it from being a formula."""
    return cell[1:] if isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
