"""A text is read as a person sees it, and its offsets are those of the text as given."""

import json
import pickle

import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st

import slang_models
from slang_models.cli import main
from slang_models.modeling.text.seen_text import as_seen

UNSEEN = ["\u200d", "\ufeff", "\u202c", "\u3164", "\u00ad", "\x1b[1;31m", "\x1b[0m", "&#8203;"]


def words(text, spans):
    return [text[span["start"] : span["end"]] for span in spans]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        *((f"the bus left lm{mark}ao", f"lm{mark}ao") for mark in UNSEEN),
        ("\x1b[32mtbh\x1b[0m the bus left", "tbh"),
        ("the bus left &quot;lmao&quot;", "lmao"),
        ("I ain&#39;t going", "ain&#39;t"),
        ("the bus left<br>lmao", "lmao"),
        ("the bus left lm\u0430o", "lm\u0430o"),
    ],
)
def test_markup_hides_no_slang(either_english, text, word):
    assert words(text, either_english(text)) == [word]


@given(data=st.data(), text=st.sampled_from(["ngl the gig was so lit tbh", "終電逃してワロタ、ガチで草"]))
def test_unseen_characters_anywhere_change_no_span(english, japanese, data, text):
    tagger, marked = english if text.isascii() else japanese, list(text)
    for at, mark in data.draw(st.lists(st.tuples(st.integers(0, len(text)), st.sampled_from(UNSEEN)), max_size=6)):
        marked.insert(at, mark)
    marked = "".join(marked)
    assert list(map(as_seen, words(marked, tagger(marked)))) == words(text, tagger(text)) != []


@pytest.mark.parametrize("text", ["我喜欢吃草莓", "草地上有一隻羊，很可愛", "这个地雷太危险了", "오늘 草 날씨가 좋다"])
def test_chinese_and_korean_get_no_japanese_spans(either_japanese, text):
    assert either_japanese(text) == []


def test_japanese_without_kana_is_still_japanese(japanese):
    assert words("大草原不可避", japanese("大草原不可避"))


def test_each_stretch_goes_to_the_model_of_its_script(capsys):
    expected = {
        "ngl the ramen in 東京 was bussin": ["ngl", "bussin"],
        "tbh no (ノ^o^)ノ": ["tbh"],
        "終電逃してワロタ tbh that is late lmao": ["ワロタ", "tbh", "lmao"],
        "wwwwww": ["wwwwww"],
        "我喜欢吃草莓 lmao": ["lmao"],
        "see www.example.org": [],
    }
    assert main(["tag", "--format", "jsonl", *expected]) == 0
    results = map(json.loads, capsys.readouterr().out.splitlines())
    assert {result["text"]: words(result["text"], result["spans"]) for result in results} == expected


@pytest.mark.parametrize("strategy", ["first", "max", "average"])
def test_the_stock_pipelines_word_strategies_lose_nothing(stock_english, stock_japanese, strategy):
    for stock, text in ((stock_english, "that gig was sick, tbh!"), (stock_japanese, "終電逃してワロタ")):
        assert isinstance(stock, transformers.TokenClassificationPipeline)
        assert stock(text, aggregation_strategy=strategy) == stock(text) != []


def test_ignore_labels_works_in_detect_and_is_checked(english):
    result = english.detect("lmao", ignore_labels=["NEW_WORD"])
    assert (result["spans"], result["has_slang"]) == ([], False)
    with pytest.raises(ValueError, match="NEW_SENSE, NEW_WORD"):
        english("lmao", ignore_labels=["RUDE"])


def test_an_exact_entry_wins_and_a_pipeline_with_a_glossary_pickles(english):
    tagger = pickle.loads(pickle.dumps(slang_models.pipeline(glossary={"bus": "a vehicle", "tbh": "frankly"})))
    bundled = english("this soup is bussin", meanings=True)[0]["meaning"]
    assert [span["meaning"] for span in tagger("tbh this soup is bussin")] == ["frankly", bundled]
