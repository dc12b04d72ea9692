"""What holds for every tokenizer."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.abuse.tokenization_abuse import AbuseTokenizer
from slang_models.modeling.english.tokenization_english import EnglishSlangTokenizer
from slang_models.modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from slang_models.modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from slang_models.modeling.text import featurizer

ODD_TEXT = st.text(
    st.characters() | st.sampled_from(" \t\n'’*#@./%\\İßÐ\u200d\0😀\ud83dlo草ｶﾞ゛\u3099　㍿…。क़्ा&;$"), max_size=40
)


@pytest.fixture(
    scope="module", params=[EnglishSlangTokenizer, JapaneseSlangTokenizer, HinglishTokenizer, AbuseTokenizer]
)
def tokenizer(request):
    return request.param.from_vocabulary(["so", "lit", "l", "o", "草"])


@pytest.fixture(scope="module", params=[EnglishSlangTokenizer, JapaneseSlangTokenizer])
def tagging_tokenizer(request):
    return request.param.from_vocabulary([])


@given(ODD_TEXT)
def test_offsets_are_in_order_and_hold_no_white_space(tagging_tokenizer, text):
    offsets = tagging_tokenizer.featurizer.encode_texts([text]).offsets[0][1:-1]
    assert all(before[1] <= after[0] for before, after in pairwise(offsets))
    assert all(start < end <= len(text) and text[start:end] == text[start:end].strip() for start, end in offsets)
    covered = {at for start, end in offsets for at in range(start, end)}
    # The Japanese tokenizer passes over Chinese and Korean.
    assert all(at in covered for at, char in enumerate(text) if char.isalnum() and char < "\u3400")


@given(st.lists(ODD_TEXT, min_size=1, max_size=5))
def test_the_fast_path_on_a_batch_equals_single_calls(tokenizer, texts):
    tokenizer(texts, padding=True, truncation=True, max_length=3)
    encoded = tokenizer.featurizer.encode_texts(texts)
    for index, text in enumerate(texts):
        called = tokenizer(text, return_attention_mask=False)
        assert {name: values.tolist() for name, values in encoded.row(index).items()} == dict(called)


@given(ODD_TEXT)
def test_the_fast_path_has_the_backends_offsets(tagging_tokenizer, text):
    expected = tagging_tokenizer(text, return_offsets_mapping=True)["offset_mapping"]
    assert tagging_tokenizer.featurizer.encode_texts([text]).offsets[0] == list(map(tuple, expected))


def test_no_texts_have_no_words(tagging_tokenizer):
    assert list(tagging_tokenizer.featurizer.word_offsets([])) == []
    assert tagging_tokenizer("", add_special_tokens=False)["input_ids"] == []


def test_split_words_equal_the_joined_text(tokenizer):
    assert tokenizer(["That's", "so", "lit"], is_split_into_words=True).data == tokenizer("That's so lit").data


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_later_equals_padding_at_once(tokenizer, side):
    texts = ["lol", "that's so lit"]
    later = tokenizer.pad([tokenizer(text) for text in texts], padding_side=side)
    assert later.data == tokenizer(texts, padding=True, padding_side=side).data
    for kind in ("pt", "np"):
        tensors = tokenizer(texts, padding=True, padding_side=side, return_tensors=kind)
        assert {name: values.tolist() for name, values in tensors.items()} == later.data


def test_copies_processes_and_threads_give_the_same_tokens(tokenizer):
    texts = [f"that's so lit それな{number}草" * (1 + number % 5) for number in range(200)]
    name = tokenizer.model_input_names[-2]
    expected = tokenizer(texts)[name]
    for clone in (pickle.loads(pickle.dumps(tokenizer)), copy.deepcopy(tokenizer)):
        assert clone(texts)[name] == expected
    mapped = Dataset.from_dict({"text": texts}).map(tokenizer, input_columns="text", num_proc=2)
    assert list(mapped[name]) == expected
    with ThreadPoolExecutor(4) as pool:
        assert [row[name] for row in pool.map(tokenizer, texts)] == expected


def test_ever_new_words_do_not_pile_up(tagging_tokenizer, monkeypatch):
    monkeypatch.setattr(featurizer, "_MOST_CACHED_TOKENS", 50)
    tokenizer, long_token = copy.deepcopy(tagging_tokenizer), "@" + "long" * 50
    tokenizer.featurizer.encode_texts([f"@word{number}" for number in range(500)] + [long_token])
    assert len(tokenizer.featurizer.token_rows) <= 50
    assert long_token not in tokenizer.featurizer.token_rows
