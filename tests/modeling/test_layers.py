import math
from itertools import accumulate

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.english.collocations import collocation_features, count_collocations
from slang_models.modeling.layers.bilstm import MaskedBiLstm
from slang_models.modeling.layers.char_cnn import CharCnn
from slang_models.modeling.layers.feature_boosting import FeatureBoosting
from slang_models.modeling.layers.heads import MlpHead
from slang_models.modeling.layers.tensors import as_array
from slang_models.modeling.text.bio import BioScheme, bio_labels
from slang_models.modeling.text.count_table import CountTable
from slang_models.modeling.text.encoded_texts import EncodedTexts
from slang_models.modeling.text.hashing import HASH_MASK, distinct_spellings, hash_pair, hash_phrases
from slang_models.modeling.text.windows import Windows
from slang_models.modeling.text.word_lists import match_word_lists
from slang_models.training.tagger.word_lists import Tally
from tiny import randomise, tiny_english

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
    decoded = head.chain().decode(as_array(head(states)[0]), np.array([2]))
    assert decoded.probabilities == pytest.approx(as_array(expected[0]), abs=1e-6)


def test_boosting_follows_equations_10_and_11():
    boosting, features = randomise(FeatureBoosting([2, 3])), torch.randn(5)
    alpha = boosting.weight @ features + boosting.bias
    torch.testing.assert_close(boosting(features), torch.cat([features[:2] * alpha[0], features[2:] * alpha[1]]))


def test_char_cnn_is_a_convolution():
    cnn, words = CharCnn(num_chars=3, char_size=4, output_size=5), torch.randint(3, (60, 3))
    torch.testing.assert_close(cnn(words), cnn.convolution(cnn.embedding(words).mT).amax(-1).tanh())


def test_distinct_spellings_rebuild_the_batch():
    char_ids = np.random.default_rng(0).integers(3, size=(9, 40, 3))
    spellings, places = distinct_spellings(char_ids)
    assert len(spellings) == 27 and (spellings[places] == char_ids).all()


@given(rows=st.dictionaries(st.sampled_from([0, 1, 5, 9, HASH_MASK]), st.tuples(st.integers(1, 2**31 - 1))))
def test_count_table_is_a_dict_with_a_default_of_zero(rows):
    table, keys = CountTable.from_rows(rows, 1), [0, 1, 2, 5, 9, 10, HASH_MASK]
    assert table(np.array(keys))[:, 0].tolist() == [rows.get(key, (0,))[0] for key in keys]


@given(lengths=st.lists(st.integers(0, 40), min_size=1, max_size=5).filter(any), batch_size=st.integers(1, 9))
def test_windows_return_each_token_once_with_its_context(lengths, batch_size):
    numbers = np.concatenate([np.arange(1, length + 1) for length in lengths])
    windows = Windows(EncodedTexts({"n": numbers}, np.array(lengths)), size=9, margin=2, batch_size=batch_size)
    cuts = [windows.cut(batch)["n"] for batch in windows.batches]
    own, first, last = windows.join(
        [np.stack(np.broadcast_arrays(cut, cut[:, :1], cut.max(1, keepdims=True)), axis=-1) for cut in cuts]
    ).T
    assert own.tolist() == numbers.tolist()
    assert (first <= np.maximum(numbers - 2, 1)).all()
    assert (last >= np.minimum(numbers + 2, np.repeat(lengths, lengths))).all()


@given(hashes=st.lists(st.integers(0, HASH_MASK), min_size=1, max_size=16))
def test_phrase_hashes_are_the_fold_that_checkpoints_hold(hashes):
    assert hash_phrases(np.array(hashes), len(hashes))[:, 0].tolist() == list(accumulate(hashes, hash_pair))


def test_word_list_marks_the_start_inside_and_end_of_a_phrase():
    model, hashes = tiny_english()[0], np.array([1, 2, 3, 9, 1, 2, 3, 9, 4])
    inputs = {"word_hashes": hashes, "stem_hashes": hashes, "labels": np.array([1, 2, 2, 0, 0, 0, 0, 0, 1])}
    Tally(model, EncodedTexts(inputs, np.array([9]))).fill()
    shares = match_word_lists([model.word_lists()["word_hashes"].table], [np.array([[4, 1, 2, 3, 2]])], 3)[0, :, ::3]
    expected = [[1 / 1.5, 0, 0, 0], [0, 0.4, 0, 0], [0, 0, 0.4, 0], [0, 0, 0, 0.4], [0, 0, 0, 0]]
    assert shares == pytest.approx(np.array(expected))


def test_collocations_follow_equations_7_to_9():
    tables = count_collocations(np.array([1, 2, 9] * 4 + [3, 2, 9] * 96 + [9] * 700), max_bigrams=9, num_vectors=9)
    features = {name: ids[0].tolist() for name, ids in collocation_features(np.array([[1, 2, 7]]), *tables).items()}
    pmi = math.log((4 / 1000) / (4 / 1000 * 100 / 1000))
    assert features["max_pmi"] == [round(pmi) + 9, round(pmi) + 9, 0]
    assert features["min_pmi"] == [0, 0, 0]
    assert features["forward_bigram_count"] == [0, 1 + round(-math.log(4 / 100)), 0]
    assert features["backward_bigram_count"] == [1 + round(-math.log(4 / 4)), 0, 0]
    assert features["forward_bigram"][1] == features["backward_bigram"][0] != 0


def test_spans_split_at_b_at_another_type_and_between_rows():
    spans = SCHEME.find_spans(np.array([1, 2, 1, 4, 0, 2, 2, 2, 0]), np.array([0, 6]))
    assert np.stack(spans, 1).tolist() == [[0, 2], [2, 1], [3, 1], [5, 1], [6, 2]]


def test_labels_must_be_bio():
    with pytest.raises(ValueError, match="B-"):
        BioScheme(["O", "SLANG"])
