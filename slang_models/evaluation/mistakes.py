"""Scores a model on labelled rows, and lists its mistakes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..inference.tagger import Detector, Tagger
from ..modeling.featurizers import has_spaces
from ..spans import Corpus, Row, Span
from .ambiguity import sense_scores
from .scores import Rows, score_tagger, slang_forms, touched_words

_RESAMPLES = 1000


def find_spans(tagger: Detector, rows: Sequence[Row]) -> Rows:
    return [result["spans"] for result in tagger.detect([row["text"] for row in rows])]


def score_splits(tagger: Tagger, corpus: Corpus, *, own: bool) -> dict[str, float]:
    """Scores named like `test_span_f1`, for the held-out splits or, if there are none, for the training rows.

    Args:
        own: The model has learned from more than this corpus, so it doesn't say which forms are seen or ambiguous.
    """
    scores: dict[str, float] = {}
    for split in [split for split in ("validation", "test") if corpus.get(split)] or ["train"]:
        predictions, seen = find_spans(tagger, corpus[split]), None if own else slang_forms(corpus["train"])
        measured = score_tagger(predictions, corpus[split], seen, by_character=not has_spaces(tagger.language))
        if not any(row["spans"] for row in corpus[split]):
            # With nothing to find, every F1 is zero, however right the model is.
            measured = {"rows_left_unmarked": sum(not spans for spans in predictions) / len(predictions)}
        elif not own:
            measured |= sense_scores(predictions, corpus[split], corpus["train"], tagger.featurizer.word_offsets)
        scores |= {f"{split}_{name}": value for name, value in measured.items()}
    return scores


def tagger_intervals(predictions: Rows, rows: Sequence[Row], *, by_character: bool = False) -> dict[str, list[float]]:
    """95% bootstrap intervals, over rows, of the detection, span and token F1."""

    def units(text: str, spans: Sequence[Span]) -> tuple[set[Any], ...]:
        return {0} if spans else set(), _offsets(spans), touched_words(text, spans, by_character=by_character)

    counts = np.array(
        [
            [
                (2 * len(found & gold), len(found) + len(gold))
                for found, gold in zip(units(row["text"], spans), units(row["text"], row["spans"]), strict=True)
            ]
            for spans, row in zip(predictions, rows, strict=True)
        ]
    )
    return dict(zip(("detection_f1", "span_f1", "token_f1"), ratio_intervals(counts), strict=True))


def evaluate_tagger(tagger: Tagger, rows: Sequence[Row]) -> tuple[dict[str, Any], Iterator[Row]]:
    """The scores, and for each row with a mistake its `text` and the spans that were `missed` or `wrong`."""
    predictions, by_character = find_spans(tagger, rows), not has_spaces(tagger.language)
    scores: dict[str, Any] = score_tagger(predictions, rows, by_character=by_character)
    scores["intervals"] = tagger_intervals(predictions, rows, by_character=by_character)

    def absent(text: str, spans: Sequence[Span], others: Sequence[Span]) -> list[Span]:
        return [
            {**span, "word": text[span["start"] : span["end"]]}
            for span in spans
            if (span["start"], span["end"]) not in _offsets(others)
        ]

    mistakes = (
        {
            "text": row["text"],
            "missed": absent(row["text"], row["spans"], found),
            "wrong": absent(row["text"], found, row["spans"]),
        }
        for row, found in zip(rows, predictions, strict=True)
        if _offsets(found) != _offsets(row["spans"])
    )
    return scores, mistakes


def describe_evaluation(scores: Mapping[str, Any]) -> Iterator[str]:
    """The lines of a table, in percentages."""

    def line(name: str, precision: str, recall: str, key: str) -> str:
        interval = "{:.1%} to {:.1%}".format(*scores["intervals"][key]) if key in scores["intervals"] else ""
        return f"{name:<14}{precision:>10}{recall:>8}{scores[key]:>8.1%}  {interval}".rstrip()

    yield f"{scores['rows']:,} rows"
    yield f"{'':<14}{'precision':>10}{'recall':>8}{'F1':>8}  95% interval"
    for name in (key.removesuffix("_precision") for key in scores if key.endswith("_precision")):
        yield line(name, f"{scores[f'{name}_precision']:.1%}", f"{scores[f'{name}_recall']:.1%}", f"{name}_f1")
    if "accuracy" in scores:
        yield from (line("macro", "", "", "macro_f1"), line("accuracy", "", "", "accuracy"))


def _offsets(spans: Sequence[Span]) -> set[tuple[int, int]]:
    return {(span["start"], span["end"]) for span in spans}


def ratio_intervals(counts: NDArray[Any]) -> list[list[float]]:
    """For each measure of `counts` (rows, measures, 2), the interval of the ratio of the two sums."""
    # Rows with equal counts are drawn together, so the time doesn't grow with the number of rows.
    kinds, uses = np.unique(counts, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(counts), uses / len(counts), _RESAMPLES)
    sums = np.tensordot(draws, kinds, 1)
    return np.quantile(sums[..., 0] / np.maximum(sums[..., 1], 1), [0.025, 0.975], axis=0).T.tolist()
