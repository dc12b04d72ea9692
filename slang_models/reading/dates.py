"""Dates as people's exports spell them. A date is taken as written, whatever its time zone; a Unix time is in UTC."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from dateutil import parser

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_BLANKS = ("", "nan", "nat", "na", "n/a", "null", "none", "-")
_EPOCH, _SPREADSHEET_EPOCH = date(1970, 1, 1), date(1899, 12, 30)
_YEARS, _LONGEST = range(1971, 2100), 100
_NUMBER = re.compile(r"(\d{5,19})(?:[.,]\d+)?")
_TIME = re.compile(
    r"(?:(?<=\d)t|\bat |午[前後] ?)?(?<!\d)\d{1,2}[:時]\d\d(?:[:分]\d\d)?[分秒]?(?:[.,]\d+)?(?: ?[ap]\.?m\b\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sd]t|[cew]et)\b)?(?: ?[+-]\d\d?(?::?\d\d)?\b)?(?: ?[(\[][^()]*[)\]]$| utc)?"
)
_JAPANESE_WEEKDAY = re.compile(r"\([日月火水木金土]\)|[日月火水木金土]曜日?")
_THREE_NUMBERS = re.compile(r"(?:[a-z]{3,9},? )??(\d{1,4}) ?([-/.年 ]) ?(\d\d?) ?[-/.月 ] ?(\d{1,4})[日.]?")
_MONTH = re.compile(r"(\d{4})[-/.年](\d\d?)月?|(\d\d?)[-/.](\d{4})")


class Undecided(NamedTuple):
    """A date such as 01/02/2024: what it is in each of the `ORDERS` that it can be read in."""

    readings: tuple[tuple[str, date], ...]


class DateReader:
    """Reads one column, whose dates must all have one order. A date that could have several is `Undecided`."""

    def __init__(self, order: str | None = None) -> None:
        self.orders, self._reason = {order} if order else set(ORDERS), f"--date-order is {order}"
        self._doubts: dict[Undecided, str] = {}

    def __call__(self, value: Any, place: str) -> date | Undecided | None:
        if isinstance(value, date):
            return value.date() if isinstance(value, datetime) else value
        if (text := "" if value is None else str(value).strip().lower()) in _BLANKS:
            return None
        if (found := _read(text) if len(text) <= _LONGEST else None) is None:
            raise ValueError(
                f"{place} has {str(value)[:40]!r} for a date. Write it like 2024-01-31, or as a Unix time."
            )
        if isinstance(found, date):
            return found
        if not (left := self.orders.intersection(order for order, _ in found.readings)):
            raise ValueError(
                f"{place} has the date {value}, which is {ORDERS[found.readings[0][0]]}, but {self._reason}."
            )
        if left != self.orders:
            self.orders, self._reason = left, f"{place[0].lower()}{place[1:]} has {value}, which is not"
        if len(days := self._days(found)) == 1:
            return days[0]
        self._doubts.setdefault(found, f"{place} has the date {value}")
        return found

    def settled(self, found: Undecided) -> date:
        """Ask once the whole column has been read, as a later date, such as 13/02/2024, may show the order."""
        if len(days := self._days(found)) > 1:
            choices = [f"{day} (--date-order {order})" for order, day in found.readings if order in self.orders]
            raise ValueError(
                f"{self._doubts[found]}, and no other date shows the order of day and month. "
                f"Say whether it is {' or '.join(choices)}."
            )
        return days[0]

    def _days(self, found: Undecided) -> list[date]:
        return list({day for order, day in found.readings if order in self.orders})


def _read(text: str) -> date | Undecided | None:
    if number := _NUMBER.fullmatch(text):
        return _of_number(number[1])
    # Without its time of day, a date comes again and again.
    return _of_words(_TIME.sub(" ", text if text.isascii() else normalize("NFKC", text)))


def _of_number(digits: str) -> date | None:
    """A spreadsheet's count of days, 20240131 with or without a time, or a Unix time in seconds or smaller units."""
    if len(digits) == 5:
        return _date(*(_SPREADSHEET_EPOCH + timedelta(int(digits))).timetuple()[:3])
    if len(digits) in (8, 14) or (len(digits) == 12 and digits[0] in "12"):
        return _date(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
    if len(digits) < 9 or len(digits) % 3 == 2:
        return None
    day = _EPOCH + timedelta(int(digits) // 1000 ** ((len(digits) - 9) // 3) // 86_400)
    return day if day.year in _YEARS else None


@lru_cache(maxsize=20_000)
def _of_words(given: str) -> date | Undecided | None:
    text = " ".join(_JAPANESE_WEEKDAY.sub(" ", given).split()).strip(" ,'")
    if (three := _THREE_NUMBERS.fullmatch(text)) and not text[0].isalpha():
        first, sign, second, third = three.groups()
        numbers = dict(zip("ymd", map(int, (first, second, third)), strict=True))
        if len(first) == 4 or not given.isascii():
            return _date(*numbers.values()) if len(first) == 4 or len(third) < 4 else None
        # A year of two digits may come first, as in Japan, but not if that puts it in the future.
        may_start_with_year = sign != "." and len(text) == 8 and len(first) == len(third) == 2
        orders = ["dmy", "mdy", *["ymd"] * (may_start_with_year and int(first) <= date.today().year % 100)]
        days = {own: _date(*map(dict(zip(own, numbers.values(), strict=True)).__getitem__, "ymd")) for own in orders}
        readings = tuple((order, day) for order, day in days.items() if day)
        return Undecided(readings) if readings else None
    if month := _MONTH.fullmatch(text):
        return _date(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    if three:
        return _of_words(text[three.start(1) :]) if parser.parserinfo().weekday(text[:3]) is not None else None
    with suppress(ValueError, OverflowError):
        # dateutil takes what a date lacks from the default, so two defaults show whether it has a year and a month.
        one, other = (parser.parse(text, default=datetime(2000 + at, at, 1), ignoretz=True) for at in (1, 3))
        return _date(one.year, one.month, one.day) if one == other and re.search("[a-z]{3}", text) else None
    return None


def _date(year: int, month: int, day: int) -> date | None:
    year += 0 if year >= 100 else 2000 if year < 70 else 1900
    with suppress(ValueError):
        return date(year, month, day) if year in _YEARS else None
    return None
