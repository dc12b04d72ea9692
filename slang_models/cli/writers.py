"""Formats results as lines of output, in which a user's text can't act on the terminal or a spreadsheet."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..inference.results import Result
from ..modeling.abuse.harm import UNREADABLE
from ..neighbours.label_studio import prediction
from ..reports.lines import csv_line, finite, json_line
from ..reports.plain_text import escape, pieces

_COLOURS = {"NEW_WORD": "\x1b[1;35m", "NEW_SENSE": "\x1b[1;36m", "hate": "\x1b[1;31m", "IDENTITY": "\x1b[1;31m"}
_OTHER_COLOUR, _FAINT, _RESET = "\x1b[1;33m", "\x1b[2m", "\x1b[0m"


def format_pretty(result: Result, *, colour: bool) -> str:
    """Any label and its score, the text with its spans marked, and after a tab what they mean."""

    def paint(text: str, name: str) -> str:
        return f"{_COLOURS.get(name, _OTHER_COLOUR)}{text}{_RESET}"

    if "normalized" in result:
        return escape(result["normalized"])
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
    return json_line(_beside(_rounded(result), finite(columns)) if columns else _rounded(result))


class TaskFormatter:
    """Label Studio's tasks, each with its result as a prediction. They make one JSON list, which `end` closes."""

    def __init__(self) -> None:
        self.opener = "["

    def __call__(self, rows: Iterable[tuple[Result, Result]]) -> Iterator[str]:
        for result, columns in rows:
            data = _beside({"text": result["text"]}, finite(columns))
            yield self.opener + json_line({"data": data, "predictions": [prediction(result)]})
            self.opener = ","

    def end(self) -> str:
        return "]\n" if self.opener == "," else ""


class CsvFormatter:
    """Takes chunks of results, each with the other columns of its input. The first chunk sets the header."""

    def __init__(self, *, for_terminal: bool) -> None:
        self.for_terminal, self.rows = for_terminal, 0
        self.names: dict[str, None] = {}

    def __call__(self, rows: Iterable[tuple[Result, Result]]) -> Iterator[str]:
        records = [_beside(_flat(result), columns) for result, columns in rows]
        if not self.names:
            self.names = dict.fromkeys(chain.from_iterable(records))
            yield csv_line(self.names, for_terminal=self.for_terminal)
        for record in records:
            self.rows += 1
            if late := record.keys() - self.names.keys():
                raise ValueError(
                    f"Row {self.rows} has a column, {min(late)!r}, that the first rows lack. Use --format jsonl."
                )
            yield csv_line(map(record.get, self.names), for_terminal=self.for_terminal)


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
        | ({"plain": span["plain"]} if "plain" in span else {})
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
