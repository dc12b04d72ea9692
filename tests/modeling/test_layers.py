import math
from itertools import accumulate

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.english.collocations import Collocations
from slang_models.modeling.layers.bilstm import MaskedBiLstm
from slang_models.modeling.layers.bio import BioScheme, bio_labels
from slang_models.modeling.layers.char_cnn import CharCnn
from slang_models.modeling.layers.count_table import HASH_MASK, CountTable, hash_pair, hash_phrases
from slang_models.modeling.layers.feature_boosting import FeatureBoosting
from slang_models.modeling.layers.heads import MlpHead
from slang_models.modeling.layers.windows import Windows
from slang_models.modeling.layers.word_list import WordLists
from slang_models.modeling.text.encoded_texts import EncodedTexts
from slang_models.training.tagger.word_lists import Tally
from tiny import randomise

SCHEME = BioScheme(bio_labels("XY"))


def test_bilstm_equals_torchs_on_the_unpadded_row():
    ours, reference = MaskedBiLstm(input_size=3, hidden_size=5), torch.nn.LSTM(3, 5, bidirectional=True)
    backward = {f"{name}_reverse": weight for name, weight in ours.backward_lstm.state_dict().items()}
    reference.load_state_dict(ours.forward_lstm.state_dict() | backward)
    inputs, mask = torch.randn(2, 7, 3), torch.arange(7) < torch.tensor([[7], [4]])
    torch.testing.assert_close(ours(inputs, mask)[1, :4], reference(inputs[1, :4])[0])


def test_mlp_head_follows_equations_1_to_4():
    head, states = MlpHead(input_size=6, hidden_size=5, scheme=SCHEME), torch.randn(1, 2, 6)
    forward, backward = head.forward_layer(states[..., :3]).sigmoid(), head.backward_layer(states[..., 3:]).sigmoid()
    expected = head.output_layer(head.joint_layer(torch.cat([forward, backward], -1)).sigmoid()).softmax(-1)
    torch.testing.assert_close(head.decode(head(states), torch.ones(1, 2)).log_marginals.exp(), expected)


def test_boosting_follows_equations_10_and_11():
    boosting, features = randomise(FeatureBoosting([2, 3])), torch.randn(5)
    alpha = boosting.weight @ features + boosting.bias
    torch.testing.assert_close(boosting(features), torch.cat([features[:2] * alpha[0], features[2:] * alpha[1]]))


def test_char_cnn_encodes_each_word_as_it_would_alone():
    cnn, words = CharCnn(num_chars=3, char_size=4, output_size=5), torch.randint(3, (60, 3))
    torch.testing.assert_close(cnn(words), torch.cat([cnn(word[None]) for word in words]))


@given(rows=st.dictionaries(st.sampled_from([0, 1, 5, 9, HASH_MASK]), st.tuples(st.integers(1, 2**31 - 1))))
def test_count_table_is_a_dict_with_a_default_of_zero(rows):
    table, keys = CountTable(columns=1), [0, 1, 2, 5, 9, 10, HASH_MASK]
    table.fill(rows)
    assert table(torch.tensor(keys))[:, 0].tolist() == [rows.get(key, (0,))[0] for key in keys]


@given(seed=st.integers(0, 2**16), length=st.integers(1, 60), density=st.floats(0, 1))
def test_windows_return_each_token_once_with_its_context(seed, length, density):
    mask = torch.rand(3, length, generator=torch.Generator().manual_seed(seed)) < density
    numbers = (mask.cumsum(1) * mask)[..., None]
    windows = Windows(mask, size=9, margin=2)
    cut = windows.cut(numbers)
    assert torch.equal(windows.join(cut), numbers)
    first, last = (windows.join(ends.expand_as(cut))[..., 0] for ends in (cut[:, :1], cut.amax(1, keepdim=True)))
    assert (first <= (numbers[..., 0] - 2).clamp(min=1))[mask].all()
    assert (last >= (numbers[..., 0] + 2).minimum(mask.sum(1, keepdim=True)))[mask].all()


@given(hashes=st.lists(st.integers(0, HASH_MASK), min_size=1, max_size=16))
def test_phrase_hashes_are_the_fold_that_checkpoints_hold(hashes):
    assert hash_phrases(torch.tensor([hashes]), len(hashes))[0, 0].tolist() == list(accumulate(hashes, hash_pair))


def test_word_list_marks_the_start_inside_and_end_of_a_phrase():
    words, labels = WordLists(["hashes"], max_length=3), [1, 2, 2, 0, 0, 0, 0, 0, 1]
    corpus = EncodedTexts({"hashes": np.array([1, 2, 3, 9, 1, 2, 3, 9, 4]), "labels": np.array(labels)}, np.array([9]))
    Tally(words, corpus, SCHEME).fill()
    shares = words({"hashes": torch.tensor([[4, 1, 2, 3, 2]])})[0, :, ::3]
    expected = [[1 / 1.5, 0, 0, 0], [0, 0.4, 0, 0], [0, 0, 0.4, 0], [0, 0, 0, 0.4], [0, 0, 0, 0]]
    torch.testing.assert_close(shares, torch.tensor(expected))


def test_collocations_follow_equations_7_to_9():
    collocations = Collocations(num_bigrams=9)
    collocations.count(torch.tensor([1, 2, 9] * 4 + [3, 2, 9] * 96 + [9] * 700), max_bigrams=9)
    features = {name: ids[0].tolist() for name, ids in collocations.features(torch.tensor([[1, 2, 7]])).items()}
    pmi = math.log((4 / 1000) / (4 / 1000 * 100 / 1000))
    assert features["max_pmi"] == [round(pmi) + 9, round(pmi) + 9, 0]
    assert features["min_pmi"] == [0, 0, 0]
    assert features["forward_bigram_count"] == [0, 1 + round(-math.log(4 / 100)), 0]
    assert features["backward_bigram_count"] == [1 + round(-math.log(4 / 4)), 0, 0]
    assert features["forward_bigram"][1] == features["backward_bigram"][0] != 0


def test_spans_split_at_b_at_another_type_and_between_rows():
    spans = SCHEME.find_spans(torch.tensor([[1, 2, 1, 4, 0, 2], [2, 2, 0, 0, 0, 0]]))
    assert torch.stack(spans, 1).tolist() == [[0, 0, 1], [0, 2, 2], [0, 3, 3], [0, 5, 5], [1, 0, 1]]


def test_labels_must_be_bio():
    with pytest.raises(ValueError, match="B-"):
        BioScheme(["O", "SLANG"])
