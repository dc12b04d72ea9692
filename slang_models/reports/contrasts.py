"""The statistics of a report: log-odds with a prior, a test for a trend, and a cut for many tests."""

from collections.abc import Mapping, Sequence
from math import erfc, log, sqrt
from typing import NamedTuple

PRIOR_TEXTS, FALSE_DISCOVERIES = 2, 0.1
FEWEST_IN_A_GROUP, FEWEST_IN_A_TREND = 5, 10
# A few periods say little about bursts, and a term that has only just appeared looks like one.
_PRIOR_PERIODS, _MOST_DISPERSION = 10, 4


class Share(NamedTuple):
    """Of `total` texts, `hits` have the term."""

    hits: int
    total: int

    @property
    def per_thousand(self) -> float:
        return 1000 * self.hits / self.total


class Contrast(NamedTuple):
    """The log of the ratio of two sides' odds, and its standard error."""

    log_odds: float
    error: float

    @property
    def strength(self) -> float:
        """The size that it has at least: a standard error nearer to zero."""
        return abs(self.log_odds) - self.error

    @property
    def p_value(self) -> float:
        return p_value(self.log_odds / self.error)


def contrast(one: Share, other: Share) -> Contrast:
    """Each side gets `PRIOR_TEXTS` more texts with the term, and as many without as keep the rate of both together.

    So a difference of a few texts counts for little.
    """
    hits, total = one.hits + other.hits, one.total + other.total
    prior_misses = PRIOR_TEXTS * max((total - hits) / max(hits, 1), 1)
    (a, b), (c, d) = ((side.hits + PRIOR_TEXTS, side.total - side.hits + prior_misses) for side in (one, other))
    return Contrast(log(a * d / (b * c)), sqrt(1 / a + 1 / b + 1 / c + 1 / d))


def trend(shares: Mapping[int, Share]) -> float:
    """Cochran and Armitage's z for a share that moves with time, by the numbers of the periods.

    It shrinks if the periods scatter more than chance would make them, as when one day has a burst.
    """
    hits, total = map(sum, zip(*shares.values(), strict=True))
    if hits in (0, total):
        return 0
    rate, middle = hits / total, sum(at * own.total for at, own in shares.items()) / total
    variance, spread = rate * (1 - rate), sum(own.total * (at - middle) ** 2 for at, own in shares.items())
    z = sum(own.hits * (at - middle) for at, own in shares.items()) / sqrt(variance * spread)
    scatter = sum((own.hits - rate * own.total) ** 2 / (variance * own.total) for own in shares.values()) - z**2
    dispersion = (scatter + _PRIOR_PERIODS) / (len(shares) - 2 + _PRIOR_PERIODS)
    return z / sqrt(min(max(dispersion, 1), _MOST_DISPERSION))


def p_value(z: float) -> float:
    return erfc(abs(z) / sqrt(2))


def highest_p_value(values: Sequence[float]) -> float:
    """The cut at which chance explains about `FALSE_DISCOVERIES` of those that pass (Benjamini and Hochberg)."""
    ranked = enumerate(sorted(values), start=1)
    return max((value for rank, value in ranked if value <= FALSE_DISCOVERIES * rank / len(values)), default=-1)
