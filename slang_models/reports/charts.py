"""Bar charts of a share over time, as the numbers that a template draws."""

from collections.abc import Mapping
from datetime import date
from statistics import median
from typing import NamedTuple

from .contrasts import Share
from .periods import number

HEIGHT = 100
# A period with under this part of the usual number of texts has a rate that is mostly chance.
_THIN = 0.1


class Chart(NamedTuple):
    """`bars` and `faint_bars` are SVG paths, in a box `width` periods wide. `top` is the share at its top."""

    width: int
    top: float
    bars: str
    faint_bars: str


def bar_chart(shares: Mapping[date, Share], period: str) -> Chart:
    """A period with no texts is a gap. One with few is faint, and doesn't set the scale."""
    enough, first = _THIN * median(own.total for own in shares.values()), number(min(shares), period)
    top = max(own.hits / own.total for own in shares.values() if own.total >= enough) or 1
    paths = ["", ""]
    for start, (hits, total) in shares.items():
        # A period with none still gets a line, which tells it from a gap.
        height = max(min(hits / total / top, 1) * HEIGHT, 1)
        paths[total < enough] += f"M{number(start, period) - first}.1 {HEIGHT}h.8v-{height:.0f}h-.8z"
    return Chart(number(max(shares), period) - first + 1, top, *paths)
