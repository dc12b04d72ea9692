"""`evaluate` metrics for slang and abuse. They are instantiated directly, and work offline."""

from collections.abc import Collection, Sequence

import evaluate
from datasets import Features, Value

from .data_builders.builder import SPANS
from .evaluation.scores import Rows, score_classifier, score_detection, score_spans, score_tagger
from .modeling.hinglish.configuration_lstm import LABELS

__all__ = ["AbuseClassification", "SlangDetection", "SlangIdentification", "score_tagger"]


class SlangDetection(evaluate.Metric):
    """Does a text have slang? `predictions` and `references` are booleans."""

    def _info(self) -> evaluate.MetricInfo:
        features = Features({"predictions": Value("bool"), "references": Value("bool")})
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(self, predictions: Sequence[bool], references: Sequence[bool]) -> dict[str, float]:
        return score_detection(predictions, references)


class SlangIdentification(evaluate.Metric):
    """Where is the slang? `predictions` and `references` hold a list of spans for each of `texts`.

    It gives precision, recall and F1 of:
        span: exact offsets, of any type.
        token: the whitespace-separated words that spans touch, or with `by_character` the characters.
        each type, in lower case: exact offsets and that type.
        seen and unseen: spans whose form is, or isn't, in `seen_forms`, if that is given.
    """

    def _info(self) -> evaluate.MetricInfo:
        features = Features({"predictions": SPANS, "references": SPANS, "texts": Value("string")})
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(
        self,
        predictions: Rows,
        references: Rows,
        texts: Sequence[str],
        seen_forms: Collection[str] | None = None,
        by_character: bool = False,
    ) -> dict[str, float]:
        return score_spans(predictions, references, texts, seen_forms, by_character)


class AbuseClassification(evaluate.Metric):
    """Accuracy, macro-F1, and each label's precision, recall and F1.

    Predictions and references are places in `labels`, which by default are benign, abusive and hate.
    """

    def _info(self) -> evaluate.MetricInfo:
        features = Features({"predictions": Value("int32"), "references": Value("int32")})
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(
        self, predictions: Sequence[int], references: Sequence[int], labels: Sequence[str] = LABELS
    ) -> dict[str, float]:
        return score_classifier(predictions, references, labels)
