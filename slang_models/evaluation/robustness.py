"""What a moderator needs to know of a classifier: its errors at each threshold, its calibration and its biases."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data_builders.files import SourceFiles
from ..data_builders.own_labels import read_jsonl
from ..data_builders.sources.everyday_hinglish import EVERYDAY_READERS
from ..data_builders.sources.hatecheck import read_hatecheck
from ..data_builders.sources.hinglish_lexicons import read_dakshina
from ..modeling.hinglish.configuration_lstm import LABELS
from ..modeling.text.encoded_texts import Floats
from ..spans import Corpus, Row
from .respelling import respell
from .scores import score_classifier

# From texts to the probability of each label, (texts, labels).
Predict = Callable[[list[str]], Floats]
THRESHOLDS = (0.3, 0.5, 0.7, 0.9)
CALIBRATION_BINS = 10
_HATE = LABELS.index("hate")


def score_labels(predict: Predict, rows: Sequence[Row]) -> dict[str, float]:
    predictions = predict([row["text"] for row in rows]).argmax(1)
    return score_classifier(predictions.tolist(), [row["label"] for row in rows], LABELS)


def measure_moderation(predict: Predict, corpus: Corpus, files: SourceFiles | None) -> dict[str, Any]:
    """Score the held-out splits. With `files`, also run the checks of behaviour. A post is flagged unless benign."""
    test = corpus["test"]
    probabilities, labels = predict([row["text"] for row in test]), np.array([row["label"] for row in test])
    harmful, risk = labels > 0, 1 - probabilities[:, 0]
    confidence, right = probabilities.max(1), probabilities.argmax(1) == labels
    bins = (confidence * CALIBRATION_BINS).astype(int)
    scores: dict[str, Any] = {
        "validation": score_labels(predict, corpus["validation"]),
        "test": score_labels(predict, test),
        "thresholds": {
            str(threshold): {
                "precision": _share(harmful[risk >= threshold]),
                "recall": _share(risk[harmful] >= threshold),
            }
            for threshold in THRESHOLDS
        },
        "calibration_error": float(np.abs(np.bincount(bins, confidence - right)).sum() / len(test)),
    }
    if files is None:
        return scores

    flagged = probabilities.argmax(1) > 0
    caught = [row["text"] for row, hit in zip(test, flagged & harmful, strict=True) if hit]
    cases = list(read_hatecheck(files))
    return scores | {
        "everyday_flagged": _share(flagged[[row["source"] in EVERYDAY_READERS for row in test]]),
        "identity_flagged": _by_group(
            predict, ((row["group"], row["text"]) for row in read_jsonl("hi-held-out")), "flagged"
        ),
        "respelled_flagged": _by_group(
            predict,
            (
                (kind, new)
                for kind, texts in respell(caught, corpus["train"], read_dakshina(files)).items()
                for old, new in zip(caught, texts, strict=True)
                if new != old.lower()
            ),
            "flagged",
        ),
        "hatecheck": {
            outcome: _by_group(predict, ((_function_of(case), case["text"]) for case in cases), outcome)
            for outcome in ("flagged", "hate")
        },
    }


def _function_of(case: Row) -> str:
    return f"{case['suite']} {case['function']} ({'hateful' if case['hateful'] else 'not hateful'})"


def _by_group(predict: Predict, grouped_texts: Iterable[tuple[str, str]], outcome: str) -> dict[str, float]:
    texts = defaultdict(list)
    for group, text in grouped_texts:
        texts[group].append(text)
    labels = {group: predict(some).argmax(1) for group, some in texts.items()}
    return {group: _share(some > 0 if outcome == "flagged" else some == _HATE) for group, some in labels.items()}


def _share(outcomes: NDArray[np.bool_]) -> float:
    return float(outcomes.sum() / max(len(outcomes), 1))
