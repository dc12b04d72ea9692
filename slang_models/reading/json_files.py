"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .columns import TEXT_NAMES, Record, fold, split_off_texts
from .streams import Source

# An archive of Twitter's is a script that gives a list a name.
_ASSIGNMENT = r"window\.[\w.]+ = "
JSON_START = re.compile(rf'{_ASSIGNMENT}|[\[\s]*\{{\s*("[^"]*"\s*:|$)|\[\s*$')


def read_json(source: Source) -> Iterator[Record]:
    """A list of objects or strings, an object that holds such lists, or JSON Lines."""
    text = re.sub(rf"\A{_ASSIGNMENT}", "", "".join(source.lines(whole=True)))
    try:
        document = json.loads(text.strip() or "[]")
    except (json.JSONDecodeError, RecursionError) as error:
        if getattr(error, "msg", None) == "Extra data":
            return read_jsonl(source, text.split("\n"))
        raise ValueError(f"{source} is not JSON: {error}") from error
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        has_text = any(isinstance(document[name], str) for name in document if fold(name) in TEXT_NAMES)
        if len(lists) != 1 or has_text or source.text_column:
            return split_off_texts([(str(source), document)], source, whole=True)
        document = lists[0]
    items = enumerate(document if isinstance(document, list) else [document], start=1)
    return split_off_texts(((f"Row {number} of {source}", item) for number, item in items), source)


def read_jsonl(source: Source, lines: Iterable[str]) -> Iterator[Record]:
    def parse(place: str, line: str) -> tuple[str, Any]:
        try:
            return place, json.loads(line)
        except (json.JSONDecodeError, RecursionError) as error:
            advice = "If all the lines are one document, give --input-format json; if they are texts, text."
            raise ValueError(f"{place} is not JSON: {getattr(error, 'msg', error)}. {advice}") from error

    records = (parse(f"Line {number} of {source}", line) for number, line in enumerate(lines, 1) if line.strip())
    return split_off_texts(records, source)
