import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.english import tokenization_english
from slang_models.modeling.english.tokenization_english import EnglishSlangTokenizer

TOKENIZER = EnglishSlangTokenizer.from_vocabulary(["so", "good", "god", "lol", "lit", "that", "'s", "lmao", "!"])
ODD_TEXT = st.text(st.characters() | st.sampled_from(" \t\n'’*#@./İß\u200d\0😀\ud83dlo"), max_size=40)


def tokens(text):
    return [text[start:end] for start, end in TOKENIZER.encode_texts([text]).offsets[0][1:-1]]


@given(ODD_TEXT)
def test_offsets_are_in_order_and_hold_no_white_space(text):
    offsets = TOKENIZER.encode_texts([text]).offsets[0][1:-1]
    assert all(before[1] <= after[0] for before, after in pairwise(offsets))
    assert all(start < end <= len(text) and text[start:end] == text[start:end].strip() for start, end in offsets)
    assert [char for char in "".join(tokens(text)) if char.isascii() and char.isalnum()] == [
        char for char in text if char.isascii() and char.isalnum()
    ]


@given(st.lists(ODD_TEXT, min_size=1, max_size=5))
def test_the_fast_path_equals_calling_the_tokenizer(texts):
    TOKENIZER(texts, padding=True, truncation=True, max_length=3)
    encoded = TOKENIZER.encode_texts(texts)
    for index, text in enumerate(texts):
        called = TOKENIZER(text, return_attention_mask=False)
        assert {name: values.tolist() for name, values in encoded.row(index).items()} == dict(called)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dude’s LIT!!!", "Dude ’s LIT !!!"),
        ("y'all ain't", "y'all ain't"),
        ("f*** sh*t **bold**", "f*** sh*t ** bold **"),
        ("see https://example.com/lol, me@example.com", "see https://example.com/lol, me@example.com"),
        ("@lol #lit r/lol ok /s 3km/s", "@lol #lit r/lol ok /s 3km / s"),
        ("❤️lol", "❤ lol"),
        ("<pad><s>", "< pad > < s >"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("LOLLLL", "lol"),
        ("goooood", "good"),
        ("sooo", "so"),
        ("lmaoo", "lmao"),
        ("ｌｉｔ", "lit"),
        ("that’s", "that's"),
    ],
)
def test_spellings_differ_in_shape_only(written, plain):
    assert {**TOKENIZER(written), "shape_ids": 0} == {**TOKENIZER(plain), "shape_ids": 0}


def test_split_words_equal_the_joined_text():
    assert TOKENIZER(["That's", "so", "lit"], is_split_into_words=True).data == TOKENIZER("That's so lit").data


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_later_equals_padding_at_once(side):
    texts = ["lol", "that's so lit"]
    later = TOKENIZER.pad([TOKENIZER(text) for text in texts], padding_side=side)
    assert later.data == TOKENIZER(texts, padding=True, padding_side=side).data


def test_copies_processes_and_threads_give_the_same_tokens():
    texts = [f"that's so lit {number}" for number in range(40)]
    expected = TOKENIZER(texts)["word_hashes"]
    for clone in (pickle.loads(pickle.dumps(TOKENIZER)), copy.deepcopy(TOKENIZER)):
        assert clone(texts)["word_hashes"] == expected
    mapped = Dataset.from_dict({"text": texts}).map(TOKENIZER, input_columns="text", num_proc=2)
    assert list(mapped["word_hashes"]) == expected
    with ThreadPoolExecutor(4) as pool:
        assert [row["word_hashes"] for row in pool.map(TOKENIZER, texts)] == expected


def test_ever_new_words_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(tokenization_english, "_MOST_CACHED_TOKENS", 50)
    tokenizer = copy.deepcopy(TOKENIZER)
    tokenizer.encode_texts([f"word{number}" for number in range(500)] + ["long" * 50])
    assert len(tokenizer._rows) <= 50
    assert "long" * 50 not in tokenizer._rows


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "a'", "!"])
def test_long_runs_are_read_to_the_end(unit):
    assert tokens(unit * 50_000 + " lol")[-1] == "lol"
