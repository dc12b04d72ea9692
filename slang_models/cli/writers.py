"""Formats results as lines of output, in which a user's text can't act on the terminal or a spreadsheet."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from ..inference.results import Result
from ..modeling.abuse.harm import UNREADABLE
from ..reports.plain_text import UNSAFE, escape, escape_keeping_breaks, pieces

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?!\d*\.?\d+\Z)|\s*[=@]|[\t\r]")
_COLOURS = {"NEW_WORD": "\x1b[1;35m", "NEW_SENSE": "\x1b[1;36m", "hate": "\x1b[1;31m", "IDENTITY": "\x1b[1;31m"}
_OTHER_COLOUR, _FAINT, _RESET = "\x1b[1;33m", "\x1b[2m", "\x1b[0m"
_encode_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def format_pretty(result: Result, *, colour: bool) -> str:
    """Any label and its score, the text with its spans marked, and after a tab what they mean."""

    def paint(text: str, name: str) -> str:
        return f"{_COLOURS.get(name, _OTHER_COLOUR)}{text}{_RESET}"

    line = escape(result["text"])
    if result["spans"]:
        line = "".join(
            escape(text) if span is None else paint(escape(text), span["type"]) if colour else f"[[{escape(text)}]]"
            for text, span in pieces(result)
        )
        if notes := escape(_reasons(result) if "label" in result else _meanings(result)):
            line = f"{line}\t{_FAINT}{notes}{_RESET}" if colour else f"{line}\t{notes}"
    if "label" not in result:
        return line
    label = f"{escape(result['label']):<7}"
    label = paint(label, result["label"]) if colour and result["label"] != "benign" else label
    return f"{label}  {result['scores'][result['label']]:.2f}  {line}"


def format_jsonl(result: Result, columns: Result | None = None) -> str:
    """`columns` are the input's others, which come first."""
    line = _encode_json(_beside(_rounded(result), _finite(columns)) if columns else _rounded(result))
    return line if line.isprintable() else UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


class CsvFormatter:
    """Takes chunks of results, each with the other columns of its input. The first chunk sets the header."""

    def __init__(self, *, for_terminal: bool) -> None:
        self.for_terminal, self.rows = for_terminal, 0
        self.names: dict[str, None] = {}

    def __call__(self, rows: Iterable[tuple[Result, Result]]) -> Iterator[str]:
        records = [_beside(_flat(result), columns) for result, columns in rows]
        if not self.names:
            self.names = dict.fromkeys(chain.from_iterable(records))
            yield ",".join(map(self._cell, self.names))
        for record in records:
            self.rows += 1
            if late := record.keys() - self.names.keys():
                raise ValueError(
                    f"Row {self.rows} has a column, {min(late)!r}, that the first rows lack. Use --format jsonl."
                )
            yield ",".join([self._cell(record.get(name)) for name in self.names])

    def _cell(self, value: Any) -> str:
        """Every text is quoted, as a spreadsheet may split at a semicolon. Python 3.10's `csv` can't write a NUL."""
        if isinstance(value, int | float):
            return str(value) if value == value else '""'
        text = "" if value is None else _encode_json(_finite(value)) if isinstance(value, list | dict) else str(value)
        text = f"'{text}" if _FORMULA.match(text) else text
        text = (escape_keeping_breaks(text) if self.for_terminal else text).replace('"', '""')
        return f'"{text}"'


def _meanings(result: Result) -> str:
    pairs = dict.fromkeys(f"{span['word']}: {span['meaning']}" for span in result["spans"] if span.get("meaning"))
    return " | ".join(pairs)


def _reasons(result: Result) -> str:
    def reason(span: Result) -> str:
        return f"{span['word']}: {span['type']}" + (f", {span['meaning']}" if span.get("meaning") else "")

    return " | ".join(dict.fromkeys(map(reason, result["spans"])))


def _rounded(result: Result) -> dict[str, Any]:
    spans = [
        {key: span[key] for key in ("start", "end", "word", "type")}
        | {"score": round(span["score"], 4), **{key: span.get(key) for key in ("meaning", "term", "kind")}}
        for span in result["spans"]
    ]
    if "label" in result:
        scores = {label: round(score, 4) for label, score in result["scores"].items()}
        return {**result, "scores": scores, "harm": round(result["harm"], 4), "spans": spans}
    return {**result, "score": round(result["score"], 4), "spans": spans}


def _flat(result: Result) -> dict[str, Any]:
    flat = _rounded(result)
    spans = flat.pop("spans")
    if "label" in flat:
        scores = {f"score_{label}": score for label, score in flat.pop("scores").items() if label != UNREADABLE}
        harm = flat.pop("harm")
        return flat | scores | {"harm": harm, "reasons": _reasons(result), "spans": spans}
    return flat | {"slang": " | ".join(span["word"] for span in spans), "meanings": _meanings(result), "spans": spans}


def _beside(result: dict[str, Any], columns: Result) -> dict[str, Any]:
    """An input column that has the name of a result's gets `input_` in front."""
    joined = {}
    for name, value in columns.items():
        free = name
        while free in result or (free != name and free in columns):
            free = f"input_{free}"
        joined[free] = value
    return joined | result


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
