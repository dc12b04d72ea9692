"""Labelled rows for training and evaluation, checked one by one."""

import ast
import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from .columns import Fields, Record, fold
from .formats import place
from .streams import Source
from .tagged_tokens import CONLL_EXTENSIONS, BadTokenError, join_tokens, read_conll
from .texts import as_text, read_records, split_off_texts

SPAN_COLUMNS = ("spans", "tags", "ner_tags", "entities", "labels", "label", "tokens")
LABEL_COLUMNS = ("label", "labels")
_MOST_REPORTED = 10


class Names:
    """Gives a label one spelling, the model's if it has one, whatever its case, width or final stop."""

    def __init__(self, known: Iterable[str], *, closed: bool = False) -> None:
        self.form_of, self.closed = {_label_key(name): name for name in known}, closed

    def __call__(self, name: Any) -> str:
        if name is None or name != name or isinstance(name, list | dict) or not str(name).strip():
            raise ValueError("its label or type is missing, or is not one name")
        # Spreadsheets and pandas turn 1 into 1.0.
        name = str(int(name) if isinstance(name, float) and name.is_integer() else name).strip()
        if self.closed and _label_key(name) not in self.form_of:
            raise ValueError(f"the label {name!r} is not one of the model's: {', '.join(self.form_of.values())}")
        return self.form_of.setdefault(_label_key(name), name)


def _label_key(name: str) -> str:
    return fold(unicodedata.normalize("NFKC", name)).rstrip(".。")


def read_span_rows(source: Source, types: Names, records: Iterable[Record] | None = None) -> list[Fields]:
    """Rows of `text` and `spans`, from the file or from `records` that stand for it."""
    is_conll = records is None and source.extension in CONLL_EXTENSIONS
    if records is None:
        records = read_conll(source) if is_conll else read_records(source, SPAN_COLUMNS)

    def read_row(number: int, value: Any, fields: Fields) -> Fields:
        labels = _parsed(_labels(fields, SPAN_COLUMNS[:-1]))
        if labels and isinstance(labels, list) and isinstance(labels[0], str | int):
            tokens = _parsed(next((fields[name] for name in fields if fold(name) == "tokens"), value))
            if not isinstance(tokens, list):
                raise ValueError("its spans must be a list of objects with start, end and type")
            value, labels = join_tokens(tokens, labels)
        text = as_text(value, number, source)
        return {"text": text, "spans": _checked_spans(text, labels, types)}

    return _read_rows(split_off_texts(records, source, SPAN_COLUMNS), read_row, source, line_a_token=is_conll)


def read_label_rows(source: Source, labels: Names, records: Iterable[Record] | None = None) -> list[Fields]:
    """Rows of `text` and `label`, which is a name."""

    def read_row(number: int, value: Any, fields: Fields) -> Fields:
        return {"text": as_text(value, number, source), "label": labels(_labels(fields, LABEL_COLUMNS))}

    records = read_records(source, LABEL_COLUMNS) if records is None else records
    return _read_rows(split_off_texts(records, source, LABEL_COLUMNS), read_row, source)


def _read_rows(
    records: Iterator[tuple[int, Any, Fields]],
    read_row: Callable[[int, Any, Fields], Fields],
    source: Source,
    *,
    line_a_token: bool = False,
) -> list[Fields]:
    rows, problems = [], []
    for number, value, fields in records:
        try:
            rows.append(read_row(number, value, fields))
        except ValueError as error:
            line = number + (error.index if line_a_token and isinstance(error, BadTokenError) else 0)
            problems.append(f"{place(line, source)}: {str(error).removesuffix('.')}.")
            if len(problems) == _MOST_REPORTED:
                problems.append("The rest was not checked.")
                break
    if problems:
        raise ValueError("\n".join(problems))
    if not rows:
        raise ValueError(f"{source} has no rows.")
    return rows


def _labels(fields: Fields, names: Sequence[str]) -> Any:
    value_of = {fold(name): value for name, value in fields.items()}
    for name in names:
        if name in value_of:
            return value_of[name]
    raise ValueError(f"it has no {names[0]!r}; beside the text it has {', '.join(map(repr, fields)) or 'nothing'}")


def _parsed(cell: Any) -> Any:
    """A table's cell holds a list as JSON or, from pandas, as Python."""
    if isinstance(cell, str):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return parse(cell.strip() or "[]")
    return [] if cell is None else cell


def _checked_spans(text: str, given: Any, types: Names) -> list[Fields]:
    if not isinstance(given, list):
        raise ValueError("its spans must be a list of objects with start, end and type")
    spans = sorted((_checked_span(text, span, types) for span in given), key=lambda span: span["start"])
    for first, second in pairwise(spans):
        if second["start"] < first["end"]:
            raise ValueError(f"the spans {first['start']}-{first['end']} and {second['start']}-{second['end']} overlap")
    return spans


def _checked_span(text: str, span: Any, types: Names) -> Fields:
    if isinstance(span, list | tuple):
        span = dict(zip(("start", "end", "type"), span, strict=False))
    span = {fold(key): value for key, value in span.items()} if isinstance(span, dict) else {}
    try:
        start, end = (_whole_number(span[key]) for key in ("start", "end"))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise ValueError("each span needs a start and an end that are whole numbers") from error
    if not 0 <= start < end <= len(text):
        raise ValueError(f"the span {start}-{end} is empty, or outside the text, which has {len(text)} characters")
    if not (word := text[start:end].strip()):
        raise ValueError(f"the span {start}-{end} holds only white space")
    start = text.index(word, start)
    return {"start": start, "end": start + len(word), "type": types(span.get("type", span.get("label")))}


def _whole_number(value: Any) -> int:
    if int(value) != float(value):
        raise ValueError(value)
    return int(value)
