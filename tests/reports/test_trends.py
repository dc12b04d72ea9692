import random
import re
from datetime import date

import pytest
from scipy.stats import false_discovery_control, pearsonr

from slang_models.glossary.own import Glossaries
from slang_models.reading.dates import DateReader
from slang_models.reports import tally as tallies
from slang_models.reports.contrasts import FALSE_DISCOVERIES, Share, highest_p_value, trend
from slang_models.reports.masking import Mask
from slang_models.reports.pages import slang_page
from slang_models.reports.trends import Trends


def result(words, *, is_listed=True, score=0.9):
    spans = [
        {"start": 0, "end": len(word), "word": word, "score": score, "meaning": None, "kind": "slang"}
        | {"term": word if is_listed else None, "type": "NEW_WORD"}
        for word in words
    ]
    return {"text": " ".join(words), "language": "en", "has_slang": bool(spans), "spans": spans}


def simulated(chances):
    """A year of 500 texts a month. Each term's chance is a function of the month and the group."""
    tally, draw = tallies.Tally(DateReader(), "month"), random.Random(0).random
    for at in range(6000):
        month, group = 1 + at // 500, "abcd"[at % 4]
        words = [name for name, chance in chances.items() if draw() < chance(month, group)]
        tally.add(result(words), (date(2024, month, 1), group))
    return tally


def test_real_differences_are_found_and_chance_is_not():
    tally = simulated(
        {f"steady{at}": lambda *_: 0.01 for at in range(40)}
        | {"riser": lambda month, _: month / 300, "fader": lambda month, _: (13 - month) / 300}
        | {"burst": lambda month, _: 0.2 * (month == 7), "local": lambda _, group: 0.03 if group == "c" else 0.002}
    )
    for _ in range(3):
        tally.add(result(["rare"]), (date(2024, 12, 1), "a"))
    trends = Trends(tally)
    assert {own.term.name: own.contrast.log_odds > 0 for own in trends.changes()} == {"riser": True, "fader": False}
    assert {group: [own.term.name for own in marks] for group, marks in trends.marks_of_groups().items()} == {
        "c": ["local"]
    }


def test_the_statistics_agree_with_scipys():
    shares = {0: Share(10, 200), 1: Share(14, 190), 3: Share(27, 230)}
    texts = [(at, text < hits) for at, (hits, total) in shares.items() for text in range(total)]
    assert trend(shares) == pytest.approx(pearsonr(*zip(*texts, strict=True)).statistic * len(texts) ** 0.5)
    values = [0.001, 0.035, 0.04, 0.07, 0.09, 0.9]
    passing = false_discovery_control(values) <= FALSE_DISCOVERIES
    assert [value <= highest_p_value(values) for value in values] == passing.tolist()


@pytest.mark.parametrize("winner", [{"score": 0.9}, {"month": 12}, {"groups": "abcd"}])
def test_a_candidate_gains_by_score_growth_and_spread(winner):
    tally = simulated({})
    for name, changes in {"aaa": {}, "zzz": winner}.items():
        own = {"score": 0.5, "month": 6, "groups": "aaaa"} | changes
        for group in own["groups"]:
            tally.add(result([name], is_listed=False, score=own["score"]), (date(2024, own["month"], 1), group))
    assert [own.term.name for own in Trends(tally).candidates()] == ["zzz", "aaa"]


def test_unlisted_terms_are_kept_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(tallies, "_MOST_UNLISTED", 10)
    tally = tallies.Tally(DateReader())
    for at in range(99):
        tally.add(result(["Zorp", f"w{at}"], is_listed=False), (None, None))
    assert max(len(tally.terms), len(tally.candidates)) <= 10
    assert (tally.commonest()[0].name, tally.commonest()[0].uses) == ("zorp", 99)
    assert re.search(r"Not in the glossary.*zorp.*99 texts", slang_page(tally, Mask(Glossaries()), "x"), re.DOTALL)


@pytest.mark.parametrize(
    ("last", "period"), [(date(2010, 2, 1), "day"), (date(2012, 1, 1), "month"), (date(2024, 1, 1), "year")]
)
def test_the_period_suits_the_dates(last, period):
    tally = tallies.Tally(DateReader())
    for day in date(2010, 1, 1), date(2010, 1, 2), last:
        tally.add(result(["lol"]), (day, None))
    assert tally.period == period
    assert list(Trends(tally).periods.values()) == ([1, 1, 1] if period == "day" else [2, 1])
