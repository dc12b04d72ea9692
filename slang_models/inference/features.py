"""The types of results, for `datasets`, which can't infer them from a first batch that has no span."""

from collections.abc import Iterable, Mapping
from typing import Any

from datasets import Features, List, Value

_TEXT, _PLACE, _SCORE = Value("string"), Value("int64"), Value("float64")


def span_features(options: Mapping[str, Any], type_name: str = "type") -> Any:
    explained = ["meaning", "term", "kind"] * bool(options.get("meanings")) + ["plain"] * bool(options.get("plain"))
    fields = {"word": _TEXT, "start": _PLACE, "end": _PLACE, type_name: _TEXT, "score": _SCORE}
    return List(fields | dict.fromkeys(explained, _TEXT))


def detection_features(options: Mapping[str, Any]) -> Features:
    fields = {"text": _TEXT, "language": _TEXT, "has_slang": Value("bool"), "score": _SCORE}
    suspects = {"suspects": span_features({"meanings": True})} if options.get("suspects") else {}
    return Features(fields | {"spans": span_features(options)} | suspects)


def moderation_features(labels: Iterable[str], options: Mapping[str, Any]) -> Features:
    fields = {"text": _TEXT, "label": _TEXT, "scores": dict.fromkeys(labels, _SCORE), "harm": _SCORE}
    return Features(fields | {"spans": span_features(options)})
