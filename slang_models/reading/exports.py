"""Labelled rows as other tools export them, and as our own results have them, turned into `spans` and `label`."""

import ast
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..modeling.abuse.harm import UNREADABLE
from ..reports.lines import as_typed
from .columns import Fields, Record, fold

# A row that was rejected, skipped or never looked at.
NOT_LABELLED = {"spans": None, "label": None}
_SPAN_CELLS, _CHOICE_CELLS = (
    ("spans", "entities", "label", "labels"),
    ("verdict", "label", "choice", "sentiment", "cats"),
)


def parsed(cell: Any) -> Any:
    """A table's cell holds a list as JSON or, from pandas, as Python."""
    for parse in (json.loads, ast.literal_eval) if isinstance(cell, str) else ():
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            return parse(cell.strip())
    return cell


def is_blank(cell: Any) -> bool:
    return cell is None or cell != cell or not str(cell).strip()


def from_utf16(text: str, offset: int) -> int:
    units = text[:offset].encode("utf-16-le", "surrogatepass")
    return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) + max(offset - len(units) // 2, 0)


def in_our_form(records: Iterable[Record]) -> Iterator[Record]:
    """The names of the fields are folded. A row from no known tool is otherwise left as it is."""
    rows = [(place, text, {fold(name): cell for name, cell in given.items()}) for place, text, given in records]
    exported = [_exported(text, fields) for _, text, fields in rows]
    # A tool writes a row with no spans just as it writes one with no label, so the other rows show which it is.
    has_spans = any(own and own.get("spans") for own in exported)
    has_labels = any(own and own.get("label") is not None for own in exported)
    for (place, text, fields), own in zip(rows, exported, strict=True):
        if own is not None:
            yield place, text, NOT_LABELLED | ({"spans": []} if has_spans or not has_labels else {}) | own
        elif "has_slang" in fields or "harm" in fields:
            is_unread = fields.get("label") == UNREADABLE
            yield (
                place,
                as_typed(text) if isinstance(fields.get("spans"), str) else text,
                NOT_LABELLED if is_unread else fields,
            )
        else:
            yield place, text, fields


def _exported(text: Any, fields: Fields) -> Fields | None:
    """Any `spans` and `label` that the row has, or None if no known tool wrote it."""
    if isinstance(fields.get("data"), dict) and not {"annotations", "predictions"}.isdisjoint(fields):
        return _of_label_studio(fields.get("annotations") or [])
    if "annotation_id" in fields and "annotator" in fields:
        return NOT_LABELLED if is_blank(fields["annotation_id"]) else _of_cells(fields, [*_SPAN_CELLS, *fields])
    if fields.get("answer") in ("reject", "ignore"):
        return NOT_LABELLED
    if fields.get("answer") == "accept":
        return _of_cells(fields | ({"label": fields["accept"]} if "accept" in fields else {}), _SPAN_CELLS)
    if isinstance(fields.get("comments"), list) and "id" in fields and not fields.keys().isdisjoint(_SPAN_CELLS[1:]):
        return _of_doccano(str(text), _of_cells(fields, _SPAN_CELLS))
    return None


def _of_cells(fields: Fields, span_cells: Iterable[str]) -> Fields:
    """Label Studio's flat formats name a column after the user's control, so spans are known by their shape."""
    row: Fields = {}
    for name in span_cells:
        first = cell[0] if isinstance(cell := parsed(fields.get(name)), list) and cell else None
        if isinstance(first, list | dict) and (name in _SPAN_CELLS or ("start" in first and "labels" in first)):
            row.setdefault("spans", cell)
    for cell in map(fields.get, _CHOICE_CELLS):
        if not is_blank(cell) and parsed(cell) not in ([], row.get("spans", [])):
            row.setdefault("label", cell)
    return row


def _of_label_studio(annotations: Any) -> Fields:
    """Of several annotations, the one marked as ground truth, or else the latest. A prediction is no label."""
    done = [own for own in _objects(annotations) if not own.get("was_cancelled")]
    if not done:
        return NOT_LABELLED
    chosen = max(reversed(done), key=lambda own: (bool(own.get("ground_truth")), str(own.get("updated_at", ""))))
    values = _objects([own.get("value") for own in _objects(chosen.get("result"))])
    row = {
        "spans": [own for own in values if "labels" in own],
        "label": next((own["choices"] for own in values if "choices" in own), None),
    }
    return {name: cell for name, cell in row.items() if cell}


def _objects(cell: Any) -> list[Fields]:
    return [own for own in cell if isinstance(own, dict)] if isinstance(cell, list) else []


def _of_doccano(text: str, row: Fields) -> Fields:
    """It counts offsets as a browser does, in UTF-16."""

    def converted(span: Any) -> Any:
        if isinstance(span, dict) and "start_offset" in span:
            span = [span["start_offset"], span.get("end_offset"), span.get("label")]
        return (
            [from_utf16(text, own) if isinstance(own, int) else own for own in span[:2]] + span[2:]
            if isinstance(span, list)
            else span
        )

    return row | ({"spans": list(map(converted, row["spans"]))} if "spans" in row else {})
