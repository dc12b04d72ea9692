"""What a tally shows: terms that rise or fade, terms that set a group apart, and the likeliest new slang."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import accumulate
from math import exp, log
from typing import Any, NamedTuple

from .contrasts import FEWEST_IN_A_GROUP, FEWEST_IN_A_TREND, Contrast, Share, contrast, highest_p_value, p_value, trend
from .periods import number
from .tally import Cell, Tally, Term

MOST_CANDIDATES = 300
_PERIOD, _GROUP = range(2)


class Difference(NamedTuple):
    """`one` is the term's share of the last third of the texts, or of a group; `other` of the first, or of the rest."""

    term: Term
    one: Share
    other: Share
    contrast: Contrast


class Candidate(NamedTuple):
    """`score` is the model's mean. `growth` is the ratio of its odds in the last third to those in the first."""

    term: Term
    score: float
    growth: float | None
    groups: int


class Trends:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.periods: dict[date, int] = dict(sorted(_totals(tally.texts, _PERIOD).items()))
        self.groups: dict[str, int] = dict(_totals(tally.texts, _GROUP).most_common())
        # The first and the last third of the texts, in whole periods. One period has no ends.
        self.ends = (
            [self._third(list(self.periods)), self._third(list(self.periods)[::-1])] if len(self.periods) > 1 else []
        )
        self._sizes = [sum(map(self.periods.__getitem__, end)) for end in self.ends]

    def over_time(self, counts: Mapping[Cell, int]) -> dict[date, Share]:
        hits = _totals(counts, _PERIOD)
        return {start: Share(hits[start], total) for start, total in self.periods.items()}

    def by_group(self, counts: Mapping[Cell, int]) -> dict[str, Share]:
        hits = _totals(counts, _GROUP)
        return {name: Share(hits[name], total) for name, total in self.groups.items()}

    def changes(self) -> list[Difference]:
        """The terms that rose or faded by more than chance explains, the strongest first."""
        terms = [term for term in self.tally.terms.values() if self.ends and term.text_count >= FEWEST_IN_A_TREND]
        numbers = [number(start, self.tally.period) for start in self.periods]
        z_values = [trend(dict(zip(numbers, self.over_time(own.texts).values(), strict=True))) for own in terms]
        cut = highest_p_value(list(map(p_value, z_values)))
        found = [(self._change(term), z) for term, z in zip(terms, z_values, strict=True) if p_value(z) <= cut]
        return _strongest(own for own, z in found if own.contrast.log_odds * z > 0)

    def marks_of_groups(self) -> dict[str, list[Difference]]:
        """The terms that each group uses more than all the others do, for the groups that have any, largest first."""
        found, total = dict[str, list[Difference]](), sum(self.groups.values())
        for term in self.tally.terms.values() if len(self.groups) > 1 else ():
            everywhere = (of_groups := _totals(term.texts, _GROUP)).total()
            for name, hits in of_groups.items():
                if hits >= FEWEST_IN_A_GROUP:
                    sides = Share(hits, self.groups[name]), Share(everywhere - hits, total - self.groups[name])
                    found.setdefault(name, []).append(Difference(term, *sides, contrast(*sides)))
        cut = highest_p_value([own.contrast.p_value for some in found.values() for own in some])
        marks = {
            name: _strongest(own for own in some if own.contrast.log_odds > 0 and own.contrast.p_value <= cut)
            for name, some in found.items()
        }
        return {name: marks[name] for name in self.groups if marks.get(name)}

    def candidates(self) -> list[Candidate]:
        """Ranked by score, times the logs of the numbers of texts and of groups, times the root of the growth."""

        def promise(own: Candidate) -> tuple[float, str]:
            reach = log(1 + own.term.text_count) * log(2 + own.groups)
            return -own.score * reach * (own.growth or 1) ** 0.5, own.term.name

        terms = (term for term in self.tally.candidates.values() if term.name[:1].isalnum())
        return sorted(map(self._candidate, terms), key=promise)[:MOST_CANDIDATES]

    def _candidate(self, term: Term) -> Candidate:
        growth = exp(self._change(term).contrast.log_odds) if self.ends else None
        return Candidate(term, term.total_score / term.uses, growth, len(_totals(term.texts, _GROUP)))

    def _change(self, term: Term) -> Difference:
        hits = _totals(term.texts, _PERIOD)
        first, last = (
            Share(sum(hits[start] for start in hits.keys() & end), size)
            for end, size in zip(self.ends, self._sizes, strict=True)
        )
        return Difference(term, last, first, contrast(last, first))

    def _third(self, starts: list[date]) -> frozenset[date]:
        running = list(accumulate(map(self.periods.__getitem__, starts)))
        fitting = [at for at, count in enumerate(running, start=1) if at == 1 or 2 * count < running[-1]]
        return frozenset(starts[: min(fitting, key=lambda at: abs(3 * running[at - 1] - running[-1]))])


def _totals(counts: Mapping[Cell, int], side: int) -> Counter[Any]:
    totals = Counter[Any]()
    for cell, count in counts.items():
        if cell[side] is not None:
            totals[cell[side]] += count
    return totals


def _strongest(found: Iterable[Difference]) -> list[Difference]:
    return sorted((own for own in found if own.contrast.strength > 0), key=lambda own: -own.contrast.strength)
