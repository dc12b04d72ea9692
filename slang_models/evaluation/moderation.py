"""Scores a classifier's results against labelled posts. A post is harmful unless it has the model's first label."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..inference.classifier import Classifier
from ..inference.results import Moderation
from ..modeling.abuse.harm import UNREADABLE
from ..modeling.text.encoded_texts import Flags, Floats
from ..spans import Row, overlaps
from .mistakes import ratio_intervals
from .scores import score_classifier

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.97)
FEED_HARM, FEW_FALSE_ALARMS = 0.03, 0.02


def share(outcomes: Any) -> float:
    return float(np.sum(outcomes) / max(len(outcomes), 1))


def area_under_curve(scores: Floats, is_positive: Flags) -> float:
    """The chance that a positive scores above a negative. A tie counts as half."""
    negatives = np.sort(scores[~is_positive])
    below = sum(negatives.searchsorted(scores[is_positive], side) for side in ("left", "right"))
    return share(below) / (2 * max(len(negatives), 1))


def score_posts(results: Sequence[Moderation], rows: Sequence[Row], labels: Sequence[str]) -> dict[str, Any]:
    """The `label` of a row is a name. Its `spans`, if it has them, are compared too."""
    names = [*labels, UNREADABLE] if any(result["label"] == UNREADABLE for result in results) else labels
    predicted, gold = (np.array([names.index(item["label"]) for item in side]) for side in (results, rows))
    scores: dict[str, Any] = score_classifier(predicted.tolist(), gold.tolist(), names)
    harm, harmful, flagged = np.array([result["harm"] for result in results]), gold > 0, predicted > 0
    scores["thresholds"] = {str(threshold): _at_threshold(harm >= threshold, harmful) for threshold in THRESHOLDS}
    scores |= {"flagged": _at_threshold(flagged, harmful)}
    if harmful.any() and not harmful.all():
        cut = np.quantile(harm[~harmful], 1 - FEW_FALSE_ALARMS, method="higher")
        scores |= {"auc": area_under_curve(harm, harmful), "recall_at_few_false_alarms": share(harm[harmful] > cut)}
    marked = [(result, row) for result, row in zip(results, rows, strict=True) if row.get("spans")]
    if marked:
        types = [sorted({span["type"] for span in row.get("spans", ())}) for row in rows]
        scores["recall_by_type"] = {
            name: share(flagged[[own == [name] for own in types]])
            for name in sorted({own[0] for own in types if len(own) == 1})
        }
    if right := [
        overlaps((own["start"], own["end"]), row["spans"]) for result, row in marked for own in result["spans"]
    ]:
        scores["right_reasons"] = share(right)
    return scores


def _at_threshold(flagged: Flags, harmful: Flags) -> dict[str, float]:
    recall, false_alarms = share(flagged[harmful]), share(flagged[~harmful])
    caught = FEED_HARM * recall
    return {
        "precision": share(harmful[flagged]),
        "recall": recall,
        "false_alarms": false_alarms,
        "feed_precision": caught / max(caught + (1 - FEED_HARM) * false_alarms, 1e-12),
    }


def evaluate_classifier(classifier: Classifier, rows: Sequence[Row]) -> tuple[dict[str, Any], Iterator[Row]]:
    """The scores, and for each mistake its `text`, `label`, `predicted`, `score` and the model's `spans`."""
    results = classifier.moderate([row["text"] for row in rows])
    pairs = list(zip(rows, results, strict=True))
    counts = np.array([[[row["label"] == result["label"], 1]] for row, result in pairs])
    mistakes = (
        {"text": row["text"], "label": row["label"], "predicted": result["label"]}
        | {"score": result["scores"][result["label"]], "spans": result["spans"]}
        for row, result in pairs
        if row["label"] != result["label"]
    )
    intervals = {"accuracy": ratio_intervals(counts)[0]}
    return score_posts(results, rows, classifier.labels) | {"intervals": intervals}, mistakes


def describe_thresholds(scores: Mapping[str, Any]) -> Iterator[str]:
    """The lines that follow the table of labels."""
    yield from ("", "Flagging a post whose harm reaches a threshold:")
    yield f"{'threshold':<14}{'precision':>10}{'recall':>8}{'false alarms':>14}"
    for threshold, own in scores["thresholds"].items():
        yield f"{threshold:<14}{own['precision']:>10.1%}{own['recall']:>8.1%}{own['false_alarms']:>14.1%}"
    if "auc" in scores:
        yield f"AUC {scores['auc']:.3f}"
    if "right_reasons" in scores:
        yield f"In posts with labelled spans, {scores['right_reasons']:.1%} of the model's spans touch one."
