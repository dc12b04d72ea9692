"""Precision, recall and F1 of spans and of labels."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from operator import eq
from typing import Any

from ..spans import Span

Rows = Sequence[Sequence[Span]]


def span_form(text: str, span: Span) -> str:
    return text[span["start"] : span["end"]].lower()


def slang_forms(rows: Iterable[Mapping[str, Any]]) -> set[str]:
    """The forms that are slang anywhere in `rows`, for `seen_forms`."""
    return {span_form(row["text"], span) for row in rows for span in row["spans"]}


def touched_words(text: str, spans: Sequence[Span], *, by_character: bool) -> set[int]:
    """Where the whitespace-separated words, or the characters, that `spans` touch start."""
    starts = [word.start() for word in re.finditer(r"\S" if by_character else r"\S+", text)] if spans else []
    return {
        start
        for span in spans
        for start in starts[max(bisect_right(starts, span["start"]) - 1, 0) : bisect_left(starts, span["end"])]
    }


def score_classifier(predictions: Sequence[int], references: Sequence[int], labels: Sequence[str]) -> dict[str, float]:
    """What `AbuseClassification` gives, without the cache folder that an `evaluate` metric needs."""
    scores = {"accuracy": sum(map(eq, predictions, references)) / len(references)}
    for index, name in enumerate(labels):
        predicted, gold = (
            {row for row, label in enumerate(side) if label == index} for side in (predictions, references)
        )
        scores |= _scores(name, predicted, gold)
    # A label that is in neither list says nothing of the model.
    present = [scores[f"{labels[index]}_f1"] for index in {*predictions, *references}]
    return scores | {"macro_f1": sum(present) / len(present)}


def score_tagger(
    predictions: Rows,
    rows: Sequence[Mapping[str, Any]],
    seen_forms: Collection[str] | None = None,
    *,
    by_character: bool = False,
) -> dict[str, float]:
    """Both metrics, for predicted spans against labelled rows. Keys of a span beyond the three are ignored."""
    gold, texts = [row["spans"] for row in rows], [row["text"] for row in rows]
    return score_detection(predictions, gold) | score_spans(predictions, gold, texts, seen_forms, by_character)


def score_detection(predictions: Sequence[Any], references: Sequence[Any]) -> dict[str, float]:
    predicted, gold = ({row for row, flag in enumerate(flags) if flag} for flags in (predictions, references))
    return _scores("detection", predicted, gold)


def score_spans(
    predictions: Rows, references: Rows, texts: Sequence[str], seen_forms: Collection[str] | None, by_character: bool
) -> dict[str, float]:
    def groups(rows: Rows) -> dict[str, set[tuple[int, ...]]]:
        found: dict[str, set[tuple[int, ...]]] = {"span": set(), "token": set()}
        if seen_forms is not None:
            found |= {"seen": set(), "unseen": set()}
        for row, (text, spans) in enumerate(zip(texts, rows, strict=True)):
            for span in spans:
                names = ["span", span["type"].lower()]
                if seen_forms is not None:
                    names.append("seen" if span_form(text, span) in seen_forms else "unseen")
                for name in names:
                    found.setdefault(name, set()).add((row, span["start"], span["end"]))
            found["token"] |= {(row, start) for start in touched_words(text, spans, by_character=by_character)}
        return found

    predicted, gold = groups(predictions), groups(references)
    scores: dict[str, float] = {}
    for name in gold | predicted:
        scores |= _scores(name, predicted.get(name, set()), gold.get(name, set()))
    return scores


def _scores(name: str, predicted: Set[Any], gold: Set[Any]) -> dict[str, float]:
    right = len(predicted & gold)
    return {
        f"{name}_precision": right / max(len(predicted), 1),
        f"{name}_recall": right / max(len(gold), 1),
        f"{name}_f1": 2 * right / max(len(predicted) + len(gold), 1),
    }
