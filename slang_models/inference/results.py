"""The shapes of results. Each is a plain dict."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from ..modeling.text.encoded_texts import Floats, Integers

# Any of them, for code that writes or shows both kinds.
Result = Mapping[str, Any]


class Explained(TypedDict, total=False):
    """`term` is the headword of the glossary's entry. For a span that it lacks, that and `meaning` are None.

    `plain` has the words that `normalize` puts in the span's place, or None if it leaves the span.
    """

    meaning: str | None
    term: str | None
    kind: str
    plain: str | None


class FoundSpan(Explained):
    """`word` is `text[start:end]`, and `score` how sure the model is. It is explained when asked for."""

    word: str
    start: int
    end: int
    type: str
    score: float


class Suspected(TypedDict, total=False):
    suspects: list[FoundSpan]


class Detection(Suspected):
    """`score` is the probability that the text has any slang, and `has_slang` says whether it has a span."""

    text: str
    language: str
    has_slang: bool
    score: float
    spans: list[FoundSpan]


class Moderation(TypedDict):
    """`harm` is the score of the worst word, and `spans` are the reasons for the `label`."""

    text: str
    label: str
    scores: dict[str, float]
    harm: float
    spans: list[FoundSpan]


def moderations(
    texts: Sequence[str], labels: Sequence[str], chosen: Integers, scores: Floats, harm: Floats
) -> list[Moderation]:
    """Results with no spans yet. `chosen` are places in `labels`, whose first ones have the `scores`."""
    return [
        {"text": text, "label": labels[at], "scores": dict(zip(labels, own, strict=False)), "harm": worst, "spans": []}
        for text, at, own, worst in zip(texts, chosen.tolist(), scores.tolist(), harm.tolist(), strict=True)
    ]
