import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import slang_models
from slang_models.cli import main
from slang_models.glossary.entries import read_bundled
from slang_models.glossary.wordings import parse_wordings

OWN = {
    "plimb": {"meaning": "to leave", "plain": "go away"},
    "zorp": {"meaning": "a small town", "plain": "city"},
    "glorky": {"meaning": "very large", "plain": "big"},
    "snerf": {"meaning": "odd", "plain": "odd|strange"},
    "vrim": {"meaning": "to give up", "plain": "= [~ out]|quit"},
    "blorp": {"meaning": "a filler", "plain": "-"},
    "krell": "has no plain words",
    "ぽよる": {"meaning": "to doze", "plain": "寝る"},
}


@pytest.fixture(scope="module")
def slang():
    return slang_models.load(glossary=OWN)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("ngl he ghosted me", "honestly he ignored me"),
        ("she plimbs, he is plimbing", "she goes away, he is going away"),
        ("he plimbed, and she has plimbed", "he went away, and she has gone away"),
        ("two zorps and the zorp's hall", "two cities and the city's hall"),
        ("the glorkiest one", "the biggest one"),
        ("Zorp life. ZORP LIFE", "City life. CITY LIFE"),
        ("a snerf day, an snerf day", "a strange day, an odd day"),
        ("we vrim now, they vrim out", "we quit now, they vrim out"),
        ("well blorp, yes", "well , yes"),
        ("so krell", "so krell"),
        ('the word "zorp", #zorp and zorp.com', 'the word "zorp", #zorp and zorp.com'),
        ("授業中にぽよってた", "授業中に寝てた"),
        ("今日はぽよらない", "今日は寝ない"),
        ("", ""),
    ],
)
def test_a_wording_takes_its_spans_form_or_the_span_stays(slang, text, plain):
    assert slang.normalize(text) == plain


@given(st.lists(st.sampled_from(["tbh", "zorps", "草", "ぽよった", "&amp;", "\u200b", " ", "\r\n", "😀"]) | st.text()))
def test_only_spans_change(slang, parts):
    expected = text = "".join(parts)
    for span in reversed(slang.detect(text, plain=True)["spans"]):
        if span["plain"] is not None:
            expected = expected[: span["start"]] + span["plain"] + expected[span["end"] :]
    assert slang.normalize(text) == expected


def test_it_answers_in_kind_and_takes_the_options_of_detect(slang, english):
    assert list(slang.normalize(iter(["a zorp", "idk"]))) == ["a city", "I don't know"]
    assert english.normalize(["idk the zorp"], glossary=OWN, ignore=["idk"]) == ["idk the city"]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_bundled_wordings_parse(language):
    assert all(parse_wordings(sense.plain, language) for sense in read_bundled(language) if sense.plain)


def test_a_faulty_wording_is_refused():
    with pytest.raises(ValueError, match="needs one ~"):
        slang_models.load(glossary={"zorp": {"plain": "city [the]"}})


def test_the_command_keeps_the_text_beside_its_plain_form(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("id,text\n7,ngl he ghosted me\n")
    for output in ["--output", str(tmp_path / "out.csv")], []:
        assert main(["normalize", "--input", str(tmp_path / "in.csv"), *output]) == 0
    assert capsys.readouterr().out == "honestly he ignored me\n"
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["text"], row["normalized"]) == ("7", "ngl he ghosted me", "honestly he ignored me")
    assert [span["plain"] for span in json.loads(row["spans"])] == ["honestly", "ignored"]
