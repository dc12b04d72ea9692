"""The shapes of results. Each is a plain dict."""

from collections.abc import Mapping
from typing import Any, TypedDict

# Any of them, for code that writes or shows both kinds.
Result = Mapping[str, Any]


class Explained(TypedDict, total=False):
    """`term` is the headword of the glossary's entry. For a span that it lacks, that and `meaning` are None."""

    meaning: str | None
    term: str | None
    kind: str


class FoundSpan(Explained):
    """`word` is `text[start:end]`, and `score` the mean probability of its tags. It is explained when asked for."""

    word: str
    start: int
    end: int
    type: str
    score: float


class Detection(TypedDict):
    """`score` is the probability that the text has any slang, and `has_slang` says whether it has a span."""

    text: str
    language: str
    has_slang: bool
    score: float
    spans: list[FoundSpan]


class Moderation(TypedDict):
    """`scores` has the probability of each label, and `label` is the likeliest."""

    text: str
    label: str
    scores: dict[str, float]
