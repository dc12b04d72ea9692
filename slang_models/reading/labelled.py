"""Labelled rows for training and evaluation, checked one by one. Each keeps its `place`, for later messages."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from .columns import Fields, Record, fold
from .exports import from_utf16, in_our_form, is_blank, parsed
from .streams import Source
from .tagged_tokens import CONLL_EXTENSIONS, join_tokens, read_conll
from .texts import as_text, read_rows

logger = logging.getLogger(__name__)
SPAN_COLUMNS = ("spans", "tags", "ner_tags", "entities", "labels", "label", "tokens")
UTF16_ADVICE = "Offsets must count code points. Tools that run in a browser count an emoji as two (UTF-16)"
_TYPE_KEYS = ("type", "label", "labels", "entity_group")
Reader = Callable[[Source], Iterable[Record]]


class Names:
    """Gives a label one spelling, the model's if it has one, whatever its case, width or final stop."""

    def __init__(self, known: Iterable[str], *, closed: bool = False) -> None:
        self.form_of, self.closed = {fold(name): name for name in known}, closed

    def __call__(self, name: Any) -> str:
        # Annotation tools give a list of choices.
        name = name[0] if isinstance(name, list) and len(name) == 1 else name
        if is_blank(name) or isinstance(name, list | dict):
            raise ValueError("its label or type is missing, or is not one name")
        # Spreadsheets and pandas turn 1 into 1.0.
        name = str(int(name) if isinstance(name, float) and name.is_integer() else name).strip()
        if self.closed and fold(name) not in self.form_of:
            raise ValueError(f"the label {name!r} is not one of the model's: {', '.join(self.form_of.values())}")
        return self.form_of.setdefault(fold(name), name)


def read_span_rows(source: Source, types: Names, read: Reader = read_rows) -> list[Fields]:
    """Rows of `text`, `spans` and `place`."""

    def read_row(value: Any, labels: Fields, fields: Fields) -> Fields | None:
        if is_blank(cell := next(iter(labels.values()))):
            return None
        if isinstance(cell := parsed(cell), list) and cell and isinstance(cell[0], str | int):
            value, cell = join_tokens(parsed(fields.get("tokens", value)), cell)
        return {"text": (text := as_text(value, "it")), "spans": _checked_spans(text, cell, types)}

    read = read_conll if source.extension in CONLL_EXTENSIONS else read
    return _read_labelled(replace(source, labels=SPAN_COLUMNS), read, read_row)


def read_post_rows(
    source: Source, labels: Names, read: Reader = read_rows, *, types: Mapping[str, str]
) -> list[Fields]:
    """Rows of `text`, `label`, which is a name, `place`, and `spans` if the row marks any.

    Args:
        labels: The model's come first, in its order.
        types: The label that each type of span gives. If there are none, spans are not read.
    """
    if source.extension in CONLL_EXTENSIONS and source.extension != "txt":
        raise ValueError(f"{source} is CoNLL, which has no label for a whole post. Export the rows as JSON or CSV.")
    known, names = list(labels.form_of.values()), Names(types)

    def read_row(value: Any, cells: Fields, _: Fields) -> Fields | None:
        cells = {name: cell for name, cell in cells.items() if not is_blank(cell)}
        if not cells:
            return None
        text, marked = as_text(value, "it"), cells.pop("spans", [])
        spans = _checked_spans(text, marked, names)
        of_spans = max((types.get(span["type"], known[1]) for span in spans), key=known.index, default=known[0])
        label = labels(next(iter(cells.values()))) if cells else of_spans
        if label in known and known.index(label) < known.index(of_spans):
            raise ValueError(f"its label is {label!r}, but its spans make it {of_spans!r}")
        return {"text": text, "label": label} | ({"spans": spans} if spans else {})

    return _read_labelled(replace(source, labels=("label", "labels", *["spans"] * bool(types))), read, read_row)


def _read_labelled(source: Source, read: Reader, read_row: Callable[..., Fields | None]) -> list[Fields]:
    """`read_row` takes a row's text, its columns of labels and all its fields. It gives None if they are blank."""
    rows, left_out = [], []
    for place, value, fields in in_our_form(read(source), for_posts=source.labels != SPAN_COLUMNS):
        labels = {name: fields[name] for name in source.labels if name in fields and name != "tokens"}
        try:
            if not labels:
                raise ValueError(f"it has no {source.labels[0]!r}; beside the text it has {list(fields)}")
            row = read_row(value, labels, fields)
        except ValueError as error:
            raise ValueError(f"{place}: {str(error).removesuffix('.')}.") from error
        if row is None:
            left_out.append(place)
        else:
            rows.append(row | {"place": place})
    if not rows:
        raise ValueError(f"{source} has no rows with labels. A blank means not labelled; for no spans, write [].")
    if left_out:
        logger.warning("Left out %d rows that are rejected or not labelled. The first: %s.", len(left_out), left_out[0])
    return rows


def _checked_spans(text: str, cell: Any, types: Names) -> list[Fields]:
    if not isinstance(cell := parsed(cell), list):
        raise ValueError("its spans must be a list of objects with start, end and type")
    spans = sorted((_checked_span(text, span, types) for span in cell), key=lambda span: span["start"])
    for first, second in pairwise(spans):
        if second["start"] < first["end"]:
            raise ValueError(f"the spans that start at {first['start']} and {second['start']} overlap")
    return spans


def _checked_span(text: str, span: Any, types: Names) -> Fields:
    if isinstance(span, list | tuple):
        span = dict(zip(("start", "end", "type"), span, strict=False))
    span = {fold(key): value for key, value in span.items()} if isinstance(span, dict) else {}
    try:
        start, end = (int(str(span[key]).removesuffix(".0")) for key in ("start", "end"))
    except (KeyError, ValueError) as error:
        raise ValueError("each span needs a start and an end that are whole numbers") from error
    # A span that comes with its own text shows how its offsets count.
    if (quoted := span.get("text") or span.get("word")) and not _is_quoted(text[start:end], quoted):
        start, end = from_utf16(text, start), from_utf16(text, end)
        if not _is_quoted(text[start:end], quoted):
            raise ValueError(f"the offsets {span['start']}-{span['end']} are not those of the span's text, {quoted!r}")
    if not (0 <= start < end <= len(text) and (word := text[start:end].strip())):
        advice = f". {UTF16_ADVICE}" * (from_utf16(text, end) <= len(text) < end)
        raise ValueError(f"the span {start}-{end} is empty, or outside the text of {len(text)} characters{advice}")
    start = text.index(word, start)
    checked = {
        "start": start,
        "end": start + len(word),
        "type": types(next((span[key] for key in _TYPE_KEYS if key in span), None)),
    }
    return checked | {"word": word} if quoted else checked


def _is_quoted(piece: str, quoted: Any) -> bool:
    """Label Studio's editor writes a line break in a span's text as a backslash and an n."""
    first, second = (re.sub(r"\\n|[\r\n]", " ", str(own)).strip() for own in (piece, quoted))
    return first == second
