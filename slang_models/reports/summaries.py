"""What a report says of a stream of results, gathered in memory that doesn't grow with the stream."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..glossary.inflection import plain_spelling
from ..inference.results import Result

_EXAMPLES = 2
_MOST_TERMS = 50_000
_MOST_POSTS, _MOST_WORDS = 15, 10
_CONTEXT, _LONGEST_POST, _LONGEST_TERM = 70, 400, 60


@dataclass
class Term:
    """`examples` are the surest distinct uses, as (score, a result cut down to the span's surroundings)."""

    name: str
    is_listed: bool
    span_type: str
    uses: int = 0
    examples: list[tuple[float, Result]] = field(default_factory=list)
    senses: Counter[str | None] = field(default_factory=Counter)

    @property
    def meaning(self) -> str:
        """The senses that were used, the commonest first."""
        return "; ".join(meaning for meaning, _ in self.senses.most_common() if meaning)


@dataclass
class SlangSummary:
    texts: int = 0
    with_slang: int = 0
    spans: int = 0
    terms: dict[str, Term] = field(default_factory=dict)

    def commonest(self) -> list[Term]:
        return sorted(self.terms.values(), key=lambda term: (-term.uses, -term.examples[0][0]))


@dataclass
class LabelSummary:
    """`surest` has the most confident distinct posts of each label, as (score, result).

    `types` counts the posts with each type of span, and `words` the spans, by type and term.
    """

    counts: Counter[str] = field(default_factory=Counter)
    surest: dict[str, list[tuple[float, Result]]] = field(default_factory=dict)
    types: Counter[str] = field(default_factory=Counter)
    words: Counter[tuple[str, str]] = field(default_factory=Counter)

    def commonest_words(self, span_type: str) -> list[tuple[str, int]]:
        return [(word, uses) for (own, word), uses in self.words.most_common() if own == span_type][:_MOST_WORDS]


def summarise_slang(results: Iterable[Result]) -> SlangSummary:
    """The results need meanings. Uses of one glossary entry count as one term. Blank texts don't count."""
    summary = SlangSummary()
    for result in results:
        summary.texts += bool(result["text"].strip())
        summary.with_slang += result["has_slang"]
        summary.spans += len(result["spans"])
        for span in result["spans"]:
            name = _name(span)
            if (key := span["term"] or plain_spelling(name)) not in summary.terms:
                summary.terms[key] = Term(name, span["term"] is not None, span["type"])
            (term := summary.terms[key]).uses += 1
            term.senses[span["meaning"]] += 1
            if len(term.examples) < _EXAMPLES or span["score"] > term.examples[-1][0]:
                _keep_surest(term.examples, span["score"], _around(span, result), _EXAMPLES)
        if len(summary.terms) > _MOST_TERMS:
            summary.terms = dict(heapq.nlargest(_MOST_TERMS // 2, summary.terms.items(), key=lambda item: item[1].uses))
    return summary


def summarise_labels(results: Iterable[Result]) -> LabelSummary:
    summary = LabelSummary()
    for result in (result for result in results if result["text"].strip()):
        if not summary.counts:
            summary.counts.update(dict.fromkeys(result["scores"], 0))
        summary.counts[result["label"]] += 1
        posts, score = summary.surest.setdefault(result["label"], []), result["scores"][result["label"]]
        if len(posts) < _MOST_POSTS or score > posts[-1][0]:
            _keep_surest(posts, score, _cut_down(result), _MOST_POSTS)
        summary.types.update({span["type"] for span in result["spans"]})
        summary.words.update((span["type"], _name(span)) for span in result["spans"])
        if len(summary.words) > _MOST_TERMS:
            summary.words = Counter(dict(summary.words.most_common(_MOST_TERMS // 2)))
    return summary


def _name(span: Result) -> str:
    return span.get("term") or span["word"][:_LONGEST_TERM].casefold()


def _cut_down(result: Result) -> Result:
    """Of a long post, the part that has its surest span."""
    text, surest = result["text"], max(result["spans"], key=lambda span: span["score"], default={"start": 0})
    start = max(min(surest["start"] - _CONTEXT, len(text) - _LONGEST_POST), 0)
    end, shift = start + _LONGEST_POST, start - (start > 0)
    spans = [
        {**span, "start": span["start"] - shift, "end": stop - shift, "word": text[span["start"] : stop]}
        for span in result["spans"]
        if start <= span["start"] < (stop := min(span["end"], end))
    ]
    return {**result, "text": "…" * (start > 0) + text[start:end] + "…" * (end < len(text)), "spans": spans}


def _keep_surest(kept: list[tuple[float, Result]], score: float, result: Result, count: int) -> None:
    if all(result["text"] != other["text"] for _, other in kept):
        kept[:] = sorted([*kept, (score, result)], key=lambda item: -item[0])[:count]


def _around(span: Result, result: Result) -> Result:
    text, stop = result["text"], min(span["end"], span["start"] + _LONGEST_TERM)
    start, end = max(span["start"] - _CONTEXT, 0), stop + _CONTEXT
    before = "…" * (start > 0) + text[start : span["start"]]
    word = text[span["start"] : stop]
    return {
        "text": before + word + text[stop:end] + "…" * (end < len(text)),
        "language": result["language"],
        "spans": [{**span, "word": word, "start": len(before), "end": len(before) + len(word)}],
    }
