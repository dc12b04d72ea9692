"""`glossary=`, `ignore=` and `kinds=`, which need no training."""

import json
import pickle

import pytest
from transformers import RobertaForTokenClassification

import slang_models
from slang_models.cli import main
from slang_models.inference.pretrained import runner_of
from slang_models.modeling.configuration import set_labels
from slang_models.modeling.text.bio import SPAN_TYPES, bio_labels
from tiny import tiny_transformer

OWN = {"plimb": "to waste time", "grue lamp": "a dull person", "ぽよる": "to doze", "ムニャ活": "napping"}


@pytest.fixture(scope="module")
def slang():
    return slang_models.load()


def words(result):
    return [span["word"] for span in result["spans"]]


@pytest.mark.parametrize(
    "text",
    [
        *("We [plimb] on Fridays.", "She [plimbed] all day.", "Stop [PLIMBING].", "He [plimbs].", "just [plimbin]"),
        *("[pliiimb]", "[plimbbb] time", "Two [grue lamps] came.", "a [Grue-Lamp]", "a [gruelamp]", "[ｐｌｉｍｂ]"),
        *("[pl\u200bimb]", "授業中に[ぽよっ]てた", "また[ぽよる]かも", "[ポヨり]たい", "今日は[ﾑﾆｬ活]します"),
        *("日曜は[むにゃ活]の予定", "今日は[plimb]する予定です"),
    ],
)
def test_a_new_term_is_found_in_its_inflections_and_spellings(slang, text):
    start, end, text = text.index("["), text.index("]") - 1, text.replace("[", "").replace("]", "")
    (span,) = slang.detect(text, glossary=OWN)["spans"]
    assert (span["start"], span["end"], span["meaning"]) == (start, end, OWN[span["term"]])


def test_a_term_is_not_found_inside_another_word_or_as_a_standard_one(slang):
    own = {term: {"use": "always"} for term in ("carp", "blu", "ラス", "都", "r/pics")}
    texts = ["The carpet is blue.", "ガラスを割った", "京都に行く", "See r/news and @pics."]
    assert list(map(words, slang.detect(texts, glossary=own))) == [[]] * 4


def test_a_standard_word_is_judged_by_its_context_unless_its_use_is_given(slang):
    texts = ["that goal was so window", "Could you close that window, please?"]
    assert list(map(words, slang.detect(texts))) == [[], []]
    assert list(map(words, slang.detect(texts, glossary=["window"]))) == [["window"], []]
    assert list(map(words, slang.detect(texts, glossary={"window": {"use": "Always"}}))) == [["window"]] * 2


def test_a_new_meaning_for_a_bundled_term_changes_no_span(slang):
    assert words(slang.detect("I feel sick", glossary={"sick": "great"})) == []
    spans = slang.detect("tbh lol", glossary={"LOL": "League of Legends"})["spans"]
    assert [(span["meaning"], span["kind"]) for span in spans] == [
        ("to be honest", "abbreviation"),
        ("League of Legends", "abbreviation"),
    ]


def test_terms_reach_every_kind_of_tagger(tiny):
    text = "that lamp was fun 庭の鯖 " * 9
    spans = runner_of(*tiny).detect(text, glossary={"lamp was": {"use": "always"}})["spans"]
    assert sum(span["word"].startswith("lamp") for span in spans) == 9


def test_terms_reach_a_transformer():
    encoder, tokenizer = tiny_transformer()
    set_labels(encoder.config, bio_labels(SPAN_TYPES))
    tagger = runner_of(RobertaForTokenClassification(encoder.config), tokenizer)
    found = tagger.detect(["", "the grue lamps was lit", "plimbed"], glossary=OWN)
    assert "grue lamps" in words(found[1]) and words(found[2]) == ["plimbed"]


def test_ignore_matches_a_capital_exactly_and_lower_case_loosely(slang):
    texts = ["LOL", "lol", "lollll", "both noobs lost tbh"]
    assert list(map(words, slang.detect(texts, ignore=["LOL"]))) == [[], ["lol"], ["lollll"], ["noobs", "tbh"]]
    results = slang.detect(texts, ignore=["lol", "noob"])
    assert list(map(words, results)) == [[], [], [], ["tbh"]]
    assert (results[0]["has_slang"], results[0]["score"]) == (False, 0)


def test_kinds(slang):
    text = "tbh that shit is gonna plimb"
    for kinds, expected in (["profanity"], ["shit"]), (["abbreviation", "contraction"], ["tbh", "gonna"]):
        assert words(slang.detect(text, kinds=kinds)) == expected
    assert words(slang.detect(text, kinds=["slang"], glossary=OWN)) == ["plimb"]
    assert words(slang.detect(text, kinds=["slur"], glossary={"plimb": {"kind": "slur"}})) == ["plimb"]


def test_the_options_work_when_loading_and_in_every_interface(tmp_path, capsys):
    (tmp_path / "own.csv").write_text("Term;Meaning;Use\n\nPlimb;;Always\n")
    text, options = "lol tbh Gonna plimb", {"glossary": tmp_path / "own.csv", "ignore": ["lol"]}
    options["kinds"], expected = ["slang", "abbreviation"], ["tbh", "plimb"]
    assert words(pickle.loads(pickle.dumps(slang_models.load(**options))).detect(text)) == expected
    pipeline = slang_models.pipeline(**options)
    for strategy in ("simple", "none"):
        assert [span["word"] for span in pipeline(text, aggregation_strategy=strategy)] == expected
    flags = ["--glossary", str(options["glossary"]), "--ignore", "lol", "--kinds", "slang,abbreviation"]
    assert main(["tag", "--format", "jsonl", *flags, text]) == 0
    assert words(json.loads(capsys.readouterr().out)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": ["swearing"]}, "kinds must be"),
        ({"kinds": "slang"}, "kinds must be"),
        ({"ignore": "lol"}, "ignore must be a list"),
        ({"glossary": {"plimb": {"use": "sometimes"}}}, "'plimb' has the use 'sometimes'"),
        ({"glossary": {"plimb": {"meanign": "x"}}}, "'plimb' has 'meanign'"),
        ({"glossary": {" ": "x"}}, "needs a term"),
    ],
)
def test_a_bad_option_is_named(slang, options, message):
    with pytest.raises(ValueError, match=message):
        slang.detect("lol", **options)


def test_a_row_with_no_term_is_named(tmp_path):
    (tmp_path / "own.csv").write_text("term,meaning\nplimb,x\n,y\n")
    with pytest.raises(ValueError, match=r"Line 3 .* needs a term"):
        slang_models.load(glossary=tmp_path / "own.csv")


def test_a_table_is_read_as_people_type_it(slang, tmp_path, caplog):
    (tmp_path / "own.csv").write_text('term,definition,kind,forms\nplimb,to idle,Slang.,"plomb, plumbo"\n')
    assert words(slang.detect("we plomb and plumbo", glossary=tmp_path / "own.csv")) == ["plomb", "plumbo"]
    assert "column 'definition' is not read" in caplog.text
    (tmp_path / "own.csv").write_text("word,meaning\nplimb,to idle\n")
    with pytest.raises(ValueError, match="header that names the column term"):
        slang.detect("lol", glossary=tmp_path / "own.csv")
