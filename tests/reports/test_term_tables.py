import csv
import json

import pytest

from slang_models.cli import main

POSTS = """when,where,text
2024-01-05,a,tbh TBH no
2024-01-20,b,it rains
2024-01-31,b,tbh yes
2024-04-01,a,lmao
,,tbh maybe
"""


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def terms(tmp_path):
    def terms(*flags, posts=POSTS, status=0):
        (tmp_path / "in.csv").write_text(posts, encoding="utf-8")
        arguments = ["terms", tmp_path / "in.csv", "--output", tmp_path / "out.csv", *flags]
        assert main(list(map(str, arguments))) == status
        rows = rows_of(tmp_path / ("out.csv.partial" if status else "out.csv"))
        return [[cell for name, cell in row.items() if name not in ("kind", "meaning")] for row in rows]

    return terms


def test_a_row_for_each_headword(terms, tmp_path):
    assert terms() == [["tbh", "4", "3", "600.0", "5"], ["lmao", "1", "1", "200.0", "5"]]
    assert list(rows_of(tmp_path / "out.csv")[0].items())[1:3] == [
        ("kind", "abbreviation"),
        ("meaning", "to be honest"),
    ]


def test_a_rate_counts_in_its_period_and_group(terms):
    assert terms("--date-column", "When", "--group-column", "where") == [
        ["tbh", "2", "1", "1000.0", "2024-01", "a", "1"],
        ["tbh", "1", "1", "500.0", "2024-01", "b", "2"],
        ["tbh", "1", "1", "1000.0", "", "", "1"],
        ["lmao", "1", "1", "1000.0", "2024-04", "a", "1"],
    ]


@pytest.mark.parametrize(
    ("period", "name"), [("day", "2024-04-03"), ("week", "2024-04-01"), ("quarter", "2024-Q2"), ("year", "2024")]
)
def test_periods(terms, period, name):
    flags = "--date-column", "when", "--period", period
    assert terms(*flags, posts="when,text\n03/04/2024,lmao\n13/04/2023,no\n") == [
        ["lmao", "1", "1", "1000.0", name, "1"]
    ]


def test_a_bad_date_keeps_the_counts_before_it(terms, capsys):
    assert terms("--date-column", "when", posts=f"{POSTS}soon,a,tbh\n", status=1)[0][:3] == ["tbh", "3", "2"]
    assert "Line 7" in capsys.readouterr().err


def test_a_group_is_no_formula(terms):
    assert terms("--group-column", "where", posts="where,text\n=1+1,lmao\n")[0][4] == "'=1+1"


def test_candidates_are_a_glossary_once_a_meaning_is_typed(terms, tmp_path, capsys):
    new = tmp_path / "new.csv"
    terms(
        "--candidates", new, posts="text\nyou absolute florb\nshit that guy is a total florb\nlmao what a florbhead\n"
    )
    rows = {row["term"]: row for row in rows_of(new)}
    assert rows["florb"]["texts"] == "2" and "florbhead" in rows and "lol" not in rows
    assert "s*** that guy is a total florb" in rows["florb"].values()
    new.write_text(new.read_text("utf-8-sig").replace('"florb",""', '"florb","a fool"'), encoding="utf-8")
    assert main(["tag", "--glossary", str(new), "--format", "jsonl", "florb florbhead"]) == 0
    spans = json.loads(capsys.readouterr().out)["spans"]
    assert [(span["term"], span["meaning"]) for span in spans if span["term"]] == [("florb", "a fool")]
