"""The bundled Japanese model, through both pipelines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from test_english_pipeline import assert_same, words

POSTS = ["また鯖落ちてて草", "鯖の味噌煮", "それな", "推しが尊い😭", "ｶﾞﾁでﾔﾊﾞい", "", " "]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("また鯖落ちてて草", [(2, 3), (7, 8)]),
        ("鯖の味噌煮", []),
        ("庭の草", []),
        ("ガチで草", [(0, 2), (3, 4)]),
        ("ｶﾞﾁで草", [(0, 3), (4, 5)]),
        ("それな\0草生える", [(0, 3), (4, 5)]),
        ("詳しくは https://www.example.com/w を見てください", []),
    ],
)
def test_spans(either_japanese, text, expected):
    assert [(span["start"], span["end"]) for span in either_japanese(text)] == expected


def test_white_space_and_surrogates(either_japanese):
    text = "それな 草\t草　ww  "
    assert words(text, either_japanese(text)) == ["それな", "草", "草", "ww"]
    assert words("ワロタ\ud83d", either_japanese("ワロタ\ud83d")) == ["ワロタ"]


def test_words_come_back_without_spaces(either_japanese):
    assert [[span["word"] for span in spans] for spans in either_japanese(["草", "それな"])] == [["草"], ["それな"]]


def test_slang_at_the_end_of_a_long_text(either_japanese):
    text = "会議は火曜日に開かれ、来年度の予算が審議された。" * 400 + "ガチで草"
    assert [span["start"] for span in either_japanese(text)] == [len(text) - 4, len(text) - 1]


@given(st.lists(st.lists(st.sampled_from(POSTS) | st.text(max_size=9), max_size=30).map("".join), max_size=6))
def test_our_batches_equal_the_stock_pipelines_single_calls(japanese, stock_japanese, texts):
    for text, spans in zip(texts, japanese(texts), strict=True):
        assert_same(spans, stock_japanese(text))
        assert [span["word"] for span in spans] == [word.strip() for word in words(text, spans)]


@pytest.mark.parametrize("length", [2, 30, 300])
def test_a_run_of_laughter_is_one_span(either_japanese, length):
    spans = either_japanese("なんだそれ" + "ｗ" * length)
    assert [(span["start"], span["end"]) for span in spans] == [(5, 5 + length)]
