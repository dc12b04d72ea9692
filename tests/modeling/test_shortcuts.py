"""Each faster way gives what the plain way gives."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.abuse import words
from slang_models.modeling.english.featurizer import EnglishFeaturizer
from slang_models.modeling.japanese.featurizer import JapaneseFeaturizer
from slang_models.modeling.layers.dropout import Dropout
from slang_models.modeling.text.count_table import CountTable
from slang_models.modeling.text.featurizer import Featurizer


def texts_of(*parts):
    return st.lists(st.sampled_from(parts), max_size=6).map("".join)


@given(seed=st.integers(0, 2**16), size=st.integers(0, 3000), key_type=st.sampled_from([np.int32, np.int64]))
def test_a_table_answers_many_hashes_as_it_answers_few(seed, size, key_type):
    generator, limits = np.random.default_rng(seed), np.iinfo(key_type)
    drawn = generator.integers(limits.min, limits.max, 2 * size + 1, key_type)
    rows = {key: at for at, key in enumerate(np.unique(drawn[:size]).tolist(), 1)}
    table = CountTable.from_sorted(
        np.array(list(rows), key_type), np.array(list(rows.values())).reshape(-1, 1), key_type
    )
    wanted = generator.choice(np.append(drawn, [0, limits.max]), (3, 1000))
    assert table(wanted)[..., 0].tolist() == [[rows.get(key, 0) for key in own] for own in wanted.tolist()]


@pytest.mark.parametrize(
    ("featurizer", "texts"),
    [
        (EnglishFeaturizer(), texts_of("lit", "WWW", "http", "é", "@", *'.,!?:;)"”', "..", "*", "'s", "1", " ")),
        (
            JapaneseFeaturizer(),
            texts_of("草", "ｶ", "ﾞ", "\u3099", "\u0301", "\0", "\u3000", "www", ".a", "@", "😀", " "),
        ),
    ],
    ids=["english", "japanese"],
)
@given(data=st.data())
def test_tokens_are_those_of_the_backend(featurizer, texts, data):
    for text in data.draw(st.lists(texts, min_size=20, max_size=20)):
        assert list(featurizer.find_tokens(text)) == list(Featurizer.find_tokens(featurizer, text))


@given(word=st.sampled_from(["kamina", "Yaaar", "OK", "कमीना", "www"]), marks=texts_of(*".?।…,!"))
def test_a_hinglish_word_before_marks_is_read_as_after_a_bracket(word, marks):
    read = words.WordReader(["kamina"])
    assert read(word + marks) == tuple((start - 1, end - 1, own) for start, end, own in read(f"({word}{marks}"))


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = (dropout := Dropout(0.3))(values := torch.ones(333, 301))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(values).equal(values)
