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
# Label Studio's CSV and JSON-MIN have a column for each control of the setup, and for each of the task's data.
_USUAL_CHOICES = ("verdict", "label", "choice", "sentiment")
_BOOKKEEPING = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")


def parsed(cell: Any) -> Any:
    """A table's cell holds a list as JSON or, from pandas, as Python."""
    is_encoded = isinstance(cell, str) and cell.lstrip().startswith(("[", "{"))
    for parse in (json.loads, ast.literal_eval) if is_encoded else ():
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            return parse(cell.strip())
    return cell


def is_blank(cell: Any) -> bool:
    return cell is None or cell != cell or not str(cell).strip()


def from_utf16(text: str, offset: int) -> int:
    units = text[:offset].encode("utf-16-le", "surrogatepass")
    return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) + max(offset - len(units) // 2, 0)


def in_our_form(records: Iterable[Record], *, for_posts: bool) -> Iterator[Record]:
    """The names of the fields are folded. A row from no known tool is otherwise left as it is.

    Args:
        for_posts: Whether a label for each whole text is wanted, and not only its spans.
    """
    rows = _latest([(place, text, {fold(name): cell for name, cell in own.items()}) for place, text, own in records])
    exported = [_exported(text, fields) for _, text, fields in rows]
    # A tool writes a row with no spans just as it writes one with no label, so the other rows show which it is.
    has_spans, has_labels = (any(own and own.get(name) is not None for own in exported) for name in NOT_LABELLED)
    unmarked: Fields = NOT_LABELLED | ({"spans": []} if not has_labels or (has_spans and not for_posts) else {})
    for (place, text, fields), own in zip(rows, exported, strict=True):
        if for_posts and not has_labels and _is_flat(fields):
            _refuse_unknown_choices(place, fields)
        if own is not None:
            yield place, text, unmarked | own
        elif "has_slang" in fields or "harm" in fields:
            text = as_typed(text) if isinstance(fields.get("spans"), str) else text
            yield place, text, NOT_LABELLED if fields.get("label") == UNREADABLE else fields
        else:
            yield place, text, fields


def _exported(text: Any, fields: Fields) -> Fields | None:
    """Any `spans` and `label` that the row has, or None if no known tool wrote it."""
    if isinstance(fields.get("data"), dict) and not {"annotations", "predictions"}.isdisjoint(fields):
        return _of_label_studio(fields.get("annotations"))
    if _is_flat(fields):
        return _of_flat_label_studio(fields)
    if fields.get("answer") in ("accept", "reject", "ignore"):
        return _of_prodigy(fields)
    if isinstance(parsed(fields.get("comments")), list) and "id" in fields and {"label", "entities"} & fields.keys():
        return _of_doccano(str(text), fields)
    return None


def _filled(spans: Any, label: Any) -> Fields:
    cells = {"spans": parsed(spans), "label": parsed(label)}
    return {name: cell for name, cell in cells.items() if not is_blank(cell) and cell != []}


def _objects(cell: Any) -> list[Fields]:
    return [own for own in cell if isinstance(own, dict)] if isinstance(cell, list) else []


def _of_label_studio(annotations: Any) -> Fields:
    """Of several annotations, the one marked as ground truth, or else the latest. A prediction is no label."""
    done = [own for own in _objects(annotations) if not own.get("was_cancelled")]
    if not done:
        return NOT_LABELLED
    chosen = max(reversed(done), key=_precedence)
    values = _objects([own.get("value") for own in _objects(chosen.get("result"))])
    # A choice with offsets is about one span.
    choices = (own["choices"] for own in values if "choices" in own and "start" not in own)
    return _filled(_regions(values), next(choices, None))


def _precedence(annotation: Fields) -> tuple[bool, str]:
    return annotation.get("ground_truth") is True, str(annotation.get("updated_at", ""))


def _regions(cell: Any) -> list[Fields]:
    return [own for own in _objects(parsed(cell)) if "labels" in own]


def _is_flat(fields: Fields) -> bool:
    return "annotation_id" in fields and "annotator" in fields


def _latest(rows: list[Record]) -> list[Record]:
    """Label Studio's flat formats have a row for each annotation of a task."""
    tasks: dict[Any, list[Record]] = {}
    for at, (_, text, fields) in enumerate(rows):
        task = (str(fields["id"]), str(text)) if _is_flat(fields) and "id" in fields else at
        tasks.setdefault(task, []).append(rows[at])
    return [max(own, key=lambda row: _precedence(row[2])) for own in tasks.values()]


def _of_flat_label_studio(fields: Fields) -> Fields:
    """The user names the controls, so spans are known by their shape."""
    if not str(fields["annotation_id"]).strip()[:1].isdigit():
        return NOT_LABELLED
    choices = (cell for cell in map(fields.get, _USUAL_CHOICES) if not is_blank(cell) and not _regions(cell))
    return _filled([span for cell in fields.values() for span in _regions(cell)], next(choices, None))


def _refuse_unknown_choices(place: str, fields: Fields) -> None:
    """A choice looks like any other column. If it were passed over, each post with no span would be harmless."""
    names = [name for name, cell in fields.items() if not (name in _BOOKKEEPING or is_blank(cell) or _regions(cell))]
    if names:
        raise ValueError(
            f"{place} has no 'verdict', and its label may be in another column: {', '.join(map(repr, names))}. "
            "Rename that column to 'verdict', or export from Label Studio as JSON."
        )


def _of_prodigy(fields: Fields) -> Fields:
    """A rejected label names no other. A task keeps the input's label and spans, even if it never asked about them."""
    if fields["answer"] != "accept":
        return NOT_LABELLED
    label = fields.get("accept", fields.get("label"))
    if fields.get("_view_id") in ("classification", "choice"):
        return NOT_LABELLED | _filled(None, label)
    if fields.get("_view_id") in ("ner_manual", "spans_manual"):
        return _filled(fields.get("spans"), None)
    return _filled(fields.get("spans"), label)


def _of_doccano(text: str, fields: Fields) -> Fields:
    """It counts offsets as a browser does, in UTF-16. Its `label` holds spans or names, by the kind of project."""

    def converted(span: Any) -> Any:
        if isinstance(span, dict) and "start_offset" in span:
            span = [span["start_offset"], span.get("end_offset"), span.get("label")]
        if not isinstance(span, list):
            return span
        return [from_utf16(text, own) if isinstance(own, int) else own for own in span[:2]] + span[2:]

    spans, label = parsed(fields.get("entities")), parsed(fields.get("cats", fields.get("label")))
    if isinstance(label, list) and any(isinstance(own, list | dict) for own in label):
        spans, label = label, None
    return _filled(list(map(converted, spans)) if isinstance(spans, list) else spans, label)
