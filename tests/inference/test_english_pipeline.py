"""The bundled English model, through both pipelines."""

import json
from itertools import count, islice

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slang_models

SENTENCES = ["ngl that new album is sick", "I feel sick", "no cap, he ghosted me lol", "the soup is salty", "", "🙂"]


def words(text, spans):
    return [text[span["start"] : span["end"]] for span in spans]


def assert_same(found, expected):
    assert [{**span, "word": ""} for span in found] == [
        {**span, "word": "", "score": pytest.approx(span["score"], abs=1e-4)} for span in expected
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ngl that new album is sick", ["ngl", "sick"]),
        ("the band's album is sick", ["sick"]),
        ("I feel sick", []),
        ("That's LIT", ["LIT"]),
        ("that’s lit", ["lit"]),
        ("that's lit!!!", ["lit"]),
        ("lollll", ["lollll"]),
        ("no  cap , fr ?", ["no  cap", "fr"]),
        (" so\tlit\n", ["lit"]),
        (" " * 10 + "lol", ["lol"]),
        ("👨‍👩‍👧‍👦 👍🏽 lol", ["lol"]),
        ("\ud83d lol\0 lol", ["lol", "lol"]),
    ],
)
def test_spans(either_english, text, expected):
    assert words(text, either_english(text)) == expected


def test_result_is_plain_data(english):
    (span,) = json.loads(json.dumps(english("the band's album is sick")))
    assert span == {"entity_group": "NEW_SENSE", "score": span["score"], "word": "sick", "start": 20, "end": 24}
    assert 0.5 < span["score"] <= 1


def test_slang_after_5000_words(either_english):
    text = "The committee met on Tuesday to discuss the annual budget. " * 500 + "that party was lit"
    assert [(span["start"], span["end"]) for span in either_english(text)] == [(len(text) - 3, len(text))]


def test_a_span_at_any_windows_edge_appears_once(either_english):
    texts = ["and " * before + "it was good , no cap . " + "and then we left " * 20 for before in range(40, 100)]
    assert [words(text, spans) for text, spans in zip(texts, either_english(texts), strict=True)] == [["no cap"]] * 60


@pytest.mark.parametrize("batch_size", [1, 4])
def test_empty_texts_keep_their_places(either_english, batch_size):
    assert list(map(len, either_english(["", "   ", "lol", "\u200b"], batch_size=batch_size))) == [0, 0, 1, 0]
    assert len(either_english(["草", "それな"], batch_size=batch_size)) == 2


@pytest.mark.parametrize("batch_size", [1, 2, 32])
def test_a_text_is_tagged_the_same_in_any_company(either_english, batch_size):
    alone = either_english(SENTENCES[0])
    first, _, again = either_english([SENTENCES[0], "some more words here " * 50, SENTENCES[0]], batch_size=batch_size)
    assert_same(first, alone)
    assert_same(again, alone)


@given(st.lists(st.lists(st.sampled_from(SENTENCES) | st.text(max_size=9), max_size=15).map(" ".join), max_size=6))
def test_our_batches_equal_the_stock_pipelines_single_calls(english, stock_english, texts):
    for text, spans in zip(texts, english(texts), strict=True):
        assert_same(spans, stock_english(text))
        assert [span["word"] for span in spans] == [word.strip() for word in words(text, spans)]


def test_a_higher_threshold_never_adds_a_span(english):
    text = " ".join(SENTENCES)
    kept = [english(text, threshold=threshold) for threshold in (0, 0.5, 0.9, 0.99, 1)]
    for threshold, spans in zip((0.5, 0.9, 0.99, 1), kept[1:], strict=True):
        assert spans == [span for span in kept[0] if span["score"] >= threshold]
    assert len(kept[-1]) < len(kept[0])


def test_detect(english):
    slang, plain, empty = english.detect([SENTENCES[0], SENTENCES[1], ""])
    assert (slang["has_slang"], plain["has_slang"], empty["has_slang"]) == (True, False, False)
    assert slang["score"] > 0.9 > 0.5 > plain["score"] > empty["score"] == pytest.approx(0, abs=1e-6)


def test_word_strategies_mean_simple(english):
    assert english(SENTENCES, aggregation_strategy="first") == english(SENTENCES)


def test_columns_and_endless_streams(english):
    assert english(pandas.Series(SENTENCES, index=range(6, 0, -1))) == english(SENTENCES)
    assert [len(spans) for spans in islice(english(f"lol {number}" for number in count()), 3)] == [1, 1, 1]


def test_a_text_over_the_limit_is_refused(either_english):
    with pytest.raises(ValueError, match="1,000,000"):
        either_english("a" * 1_000_001)


@pytest.mark.parametrize(
    "inputs", [None, ["lol", None], [["lol"]], b"lol", {"text": "lol"}, pandas.DataFrame({"a": [1]})]
)
def test_what_is_not_text_is_refused(english, inputs):
    with pytest.raises(TypeError, match="str"):
        english(inputs)


@pytest.mark.parametrize("name", ["slang-bilstm", "./no/such/folder", ""])
def test_an_unknown_model_lists_the_bundled_ones(name):
    with pytest.raises(ValueError, match="slang-bilstm-crf"):
        slang_models.pipeline(name)
