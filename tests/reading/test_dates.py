from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slang_models.reading.dated_texts import read_dated_texts
from slang_models.reading.dates import DateReader
from slang_models.reading.streams import Source


def read(values, order=None):
    reader = DateReader(order)
    found = [reader(value, f"Line {at}") for at, value in enumerate(values, start=1)]
    return [reader.settled(own) if isinstance(own, tuple) else own for own in found]


@pytest.mark.parametrize(
    "value",
    [
        *("2024-03-15", "2024-03-15T23:30:00-08:00", "2024-03-15 01:02:03.456 UTC", "2024/3/15 9:05", "20240315"),
        *("15.03.2024", "3/15/24 9:05 PM", "15-Mar-24", "March 15th, 2024 at 9:05pm", "15 MARCH 2024"),
        *("Fri Mar 15 21:05:00 +0000 2024", "Fri, 15 Mar 2024 21:05:00 GMT", "2024年3月15日(金) 21時05分"),
        *("2024/03/15(金) 21:05:00.12", "２０２４／０３／１５", datetime(2024, 3, 15, 9), date(2024, 3, 15)),
        *(1710500000, "1710500000.0", 1710500000123, 1710500000123456, 1710500000123456789, 45366, "45366,5"),
    ],
    ids=str,
)
def test_a_date_as_exports_spell_it(value):
    assert read([value]) == [date(2024, 3, 15)]


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d", "%b %d, %Y"]))
def test_a_later_date_shows_the_order_of_earlier_ones(day, form):
    days = [day, date(2024, 1, 31)]
    assert read(own.strftime(form) for own in days) == days


def test_an_order_that_nothing_shows_is_asked_for():
    with pytest.raises(ValueError, match=r"Line 2 has the date 01/02/2024.*2024-02-01 \(--date-order dmy\) or 2024-01"):
        read(["03/03/2024", "01/02/2024"])
    assert read(["01/02/2024", "", "NaN"], "mdy") == [date(2024, 1, 2), None, None]
    with pytest.raises(ValueError, match=r"Line 2 .* month first, but line 1 has 13/02/2024"):
        read(["13/02/2024", "02/13/2024"])


@pytest.mark.parametrize("value", ["yesterday", "March 15", "12:30", "7", "2024-02-30", "31/31/2024", "9" * 500])
def test_what_is_no_date_is_refused(value):
    with pytest.raises(ValueError, match=r"Line 1 has .* for a date"):
        read([value])


def test_columns_are_found_in_any_case_and_inside_objects(tmp_path):
    (path := tmp_path / "in.jsonl").write_text(
        '{"text": "a"}\n{"text": " "}\n'
        '{"text": "b", "Created": 1710500000, "user": {"team": "Red"}}\n{"text": "c", "user": {"team": "red "}}\n'
    )
    rows = list(read_dated_texts(Source(str(path)), "created", "TEAM", DateReader()))
    assert rows == [("a", (None, None)), ("b", (date(2024, 3, 15), "Red")), ("c", (None, "Red"))]
    with pytest.raises(ValueError, match=r"no column 'day' for --date-column.*'Created', 'user.team'"):
        list(read_dated_texts(Source(str(path)), "day", None, DateReader()))
