"""The stretches of time that texts are counted in. Each is known by its first day."""

from datetime import date, timedelta

PERIODS = ("day", "week", "month", "quarter", "year")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
# When a report chooses its period, each of these serves for dates that lie so many days apart. Each nests in the next.
_LONGEST_RANGE = {"day": 92, "month": 3660, "year": timedelta.max.days}


def first_day(day: date, period: str) -> date:
    """A week starts on Monday."""
    if period in _MONTHS:
        return date(day.year, day.month - (day.month - 1) % _MONTHS[period], 1)
    return day - timedelta(day.weekday()) if period == "week" else day


def label(start: date, period: str) -> str:
    if period == "quarter":
        return f"{start.year}-Q{start.month // 3 + 1}"
    return start.isoformat()[: {"year": 4, "month": 7}.get(period, 10)]


def number(start: date, period: str) -> int:
    """It grows by one from each period to the next."""
    if period in _MONTHS:
        return (12 * start.year + start.month - 1) // _MONTHS[period]
    return start.toordinal() // (7 if period == "week" else 1)


def fitting_period(first: date, last: date) -> str:
    return next(period for period, days in _LONGEST_RANGE.items() if (last - first).days <= days)
