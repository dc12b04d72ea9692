"""Counts texts and terms by period and group, in memory that grows with those and not with the texts."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from ..glossary.inflection import fold_width_and_case, plain_spelling
from ..inference.results import Result
from ..modeling.text.seen_text import as_seen
from ..reading.dated_texts import Origin
from ..reading.dates import DateReader, Undecided
from .excerpts import LONGEST_TERM, Excerpts, around, keep_surest
from .periods import first_day, fitting_period

_EXAMPLES, _MOST_UNLISTED = 2, 30_000
# The first day of a period, and a group. Either may be None.
Cell = tuple[Any, str | None]


@dataclass(slots=True)
class Term:
    """`texts` counts the texts that have it in each cell, and `repeats` its further uses in them."""

    name: str
    is_listed: bool
    texts: Counter[Cell] = field(default_factory=Counter)
    repeats: Counter[Cell] = field(default_factory=Counter)
    uses: int = 0
    text_count: int = 0
    total_score: float = 0
    senses: Counter[tuple[str | None, str]] = field(default_factory=Counter)
    examples: Excerpts = field(default_factory=list)

    @property
    def meaning(self) -> str:
        """The senses that were used, the commonest first."""
        return "; ".join(dict.fromkeys(meaning for (meaning, _), _ in self.senses.most_common() if meaning))

    @property
    def kind(self) -> str:
        """That of its commonest sense."""
        return max(self.senses, key=self.senses.__getitem__)[1]


class Tally:
    """
    Args:
        dates: What read the texts' dates.
        period: One of `PERIODS`. By default it is the shortest that suits the range of the dates.
        crossed: Whether each group is counted in each period. Otherwise a cell has a period or a group, not both.
    """

    def __init__(self, dates: DateReader, period: str | None = None, *, crossed: bool = False) -> None:
        self.dates, self.period, self.crossed = dates, period or "day", crossed
        self._chooses_period, self._days = period is None, set[date]()
        self.text_count = self.flagged_count = 0
        # All the texts, and those that have slang or are harmful.
        self.texts, self.flagged = Counter[Cell](), Counter[Cell]()
        self.terms: dict[str, Term] = {}
        # What the glossary lacks: its spans, and the words that the model only suspects.
        self.candidates: dict[str, Term] = {}

    def count_text(self, origin: Origin, is_flagged: bool) -> list[Cell]:
        when, group = origin
        if isinstance(when, date):
            when = self._period_of(when)
        is_one = self.crossed or when is None or group is None
        cells: list[Cell] = [(when, group)] if is_one else [(when, None), (None, group)]
        self.text_count += 1
        self.flagged_count += is_flagged
        for cell in cells:
            self.texts[cell] += 1
            self.flagged[cell] += is_flagged
        return cells

    def add(self, result: Result, origin: Origin) -> None:
        """It takes a result of `detect` with meanings, and perhaps with `suspects`."""
        cells, spans = self.count_text(origin, result["has_slang"]), result["spans"]
        if spans:
            _count_terms(self.terms, spans, result, cells)
        if new := [span for span in spans if span["term"] is None] + result.get("suspects", []):
            _count_terms(self.candidates, new, result, cells)
            if len(self.candidates) > _MOST_UNLISTED:
                self._forget_the_rarest()

    def finish(self) -> None:
        """Give the undecided dates their periods."""
        undecided = dict.fromkeys(when for when, _ in self.texts if isinstance(when, Undecided))
        days = {when: self.dates.settled(when) for when in undecided}
        for day in days.values():
            self._period_of(day)
        if days:
            self._regroup(days)

    def commonest(self) -> list[Term]:
        return sorted(self.terms.values(), key=lambda term: (-term.uses, term.name))

    def _period_of(self, day: date) -> date:
        if self._chooses_period and day not in self._days:
            self._days.add(day)
            if (period := fitting_period(min(self._days), max(self._days))) != self.period:
                self.period = period
                self._regroup({})
        return first_day(day, self.period)

    def _regroup(self, settled: dict[Undecided, date]) -> None:
        days = {when: settled.get(when, when) for when, _ in self.texts}
        starts = {when: first_day(day, self.period) if isinstance(day, date) else day for when, day in days.items()}
        for counts in self._counters():
            old = list(counts.items())
            counts.clear()
            for (when, group), count in old:
                counts[starts[when], group] += count

    def _counters(self) -> Iterator[Counter[Cell]]:
        yield from (self.texts, self.flagged)
        for term in (*self.terms.values(), *self.candidates.values()):
            yield from (term.texts, term.repeats)

    def _forget_the_rarest(self) -> None:
        kept = heapq.nlargest(_MOST_UNLISTED // 2, self.candidates.items(), key=lambda item: item[1].total_score)
        self.candidates = dict(kept)
        self.terms = {key: term for key, term in self.terms.items() if term.is_listed or key in self.candidates}


def name_of(span: Result) -> str:
    return span.get("term") or " ".join(fold_width_and_case(as_seen(span["word"][:LONGEST_TERM])).split())


def _count_terms(terms: dict[str, Term], spans: Iterable[Result], result: Result, cells: list[Cell]) -> None:
    """Uses of one glossary entry are one term. A text gives each term at most one example."""
    seen = set()
    for span in spans:
        if (term := terms.get(key := span["term"] or f" {plain_spelling(name_of(span))}")) is None:
            term = terms[key] = Term(name_of(span), span["term"] is not None)
        term.uses += 1
        term.total_score += span["score"]
        term.senses[span["meaning"], span["kind"]] += 1
        for cell in cells:
            (term.repeats if key in seen else term.texts)[cell] += 1
        if key not in seen:
            seen.add(key)
            term.text_count += 1
            if len(term.examples) < _EXAMPLES or span["score"] > term.examples[-1][0]:
                keep_surest(term.examples, span["score"], around(span, result), _EXAMPLES)
