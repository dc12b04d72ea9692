import numpy as np
import pytest
import torch

from slang_models.inference.pipelines import SlangTaggingPipeline
from slang_models.modeling.layers.alignment import Alignment
from slang_models.modeling.layers.scalar_mix import ScalarMix
from slang_models.modeling.text.decoding import Units
from slang_models.modeling.text.encoded_texts import EncodedTexts
from tiny import JAPANESE_TEXTS, TINY_MODELS, randomise, tiny_japanese


def encode(tokenizer, *texts):
    return tokenizer(list(texts), padding=True, return_tensors="pt")


@pytest.mark.parametrize(
    ("combination", "combine"), [("sum", torch.add), ("concatenation", lambda *pair: torch.cat(pair))]
)
def test_joint_embeddings_follow_equations_1_and_2(combination, combine):
    model, tokenizer = tiny_japanese(combination=combination)
    embeddings = model.encoder.embeddings
    (inputs,) = model.network_inputs(model.windows(tokenizer.featurizer.encode_texts(["草を刈る"])))
    word_ids, alignment = inputs["word_ids"], Alignment.of(inputs)
    assert word_ids[0, 3] > 2
    word, characters = embeddings.words(word_ids[0, 3]), embeddings.characters(inputs["char_ids"][0, 3:5])
    arguments = (inputs["char_ids"], word_ids, alignment)
    torch.testing.assert_close(embeddings.of_words(*arguments)[0, 3], combine(word, characters.mean(0)))
    torch.testing.assert_close(embeddings.of_characters(*arguments)[0, 4], combine(characters[1], word / 2))


def test_scalar_mix_follows_equation_3():
    mix, layers = randomise(ScalarMix(3)), torch.randn(3, 4, 5)
    expected = mix.gamma * (mix.layer_scores.softmax(0)[:, None, None] * layers).sum(0)
    torch.testing.assert_close(mix(layers.unbind()), expected)


def test_neither_direction_sees_the_word_that_it_predicts():
    model, tokenizer = TINY_MODELS["elmo"]()
    calls = []
    model.softmax.register_forward_pre_hook(lambda _, arguments: calls.append(arguments))
    for text in ("庭の草を刈る", "庭の鯖を刈る"):
        model(**encode(tokenizer, text))
    (states, targets), (other_states, other_targets) = calls
    # Six predictions forward, then six backward. The third word differs.
    assert (targets != other_targets).nonzero().flatten().tolist() == [2, 6 + 3]
    assert (states != other_states).any(-1).nonzero().flatten().tolist() == [3, 4, 5, 6 + 0, 6 + 1, 6 + 2]


def test_elmo_gives_three_layers_and_ignores_its_batch():
    model, tokenizer = TINY_MODELS["elmo"]()
    alone, together = (model(**encode(tokenizer, *texts)) for texts in (["庭の草"], ["庭の草", "それな" * 9]))
    assert [layer.shape for layer in alone.hidden_states] == [(1, 5, 10)] * 3
    torch.testing.assert_close(alone.hidden_states[-1][0], together.hidden_states[-1][0, :5])
    torch.testing.assert_close(alone.sentence_losses[0], together.sentence_losses[0])
    torch.testing.assert_close(alone.loss, alone.sentence_losses[0, :2].sum() / 8)


@pytest.mark.parametrize("level", ["word", "character"])
@pytest.mark.parametrize("features", [[], ["characters"], ["characters", "elmo"]])
def test_the_papers_three_models_read_what_they_should(level, features):
    model, tokenizer = tiny_japanese(level=level, features=features)
    inputs = encode(tokenizer, *JAPANESE_TEXTS)
    before = model(**inputs).logits
    model.encoder.embeddings.characters.weight.data.normal_()
    assert torch.equal(model(**inputs).logits, before) == (not features)
    assert any("bilm" in name for name in model.state_dict()) == ("elmo" in features)


def test_word_level_spans_are_whole_words():
    model, tokenizer = tiny_japanese(level="word")
    model.head.emissions.bias.data[0] -= 4
    text = "".join(JAPANESE_TEXTS * 4)
    starts, ends = zip(*next(tokenizer.featurizer.word_offsets([text])), strict=True)
    spans = SlangTaggingPipeline(model=model, tokenizer=tokenizer, device="cpu")(text)
    assert any(len(span["word"]) > 1 for span in spans)
    assert all(span["start"] in starts and span["end"] in ends for span in spans)


def test_labels_that_cut_words_widen_to_a_legal_sequence():
    scheme = tiny_japanese()[0].scheme
    units = Units(EncodedTexts({}, np.array([9])), np.ones(9, bool), np.array([1, 0, 1, 0, 1, 0, 1, 1, 1], bool))
    assert units.labels(np.array([0, 1, 2, 0, 1, 3, 4, 0, -100]), scheme).tolist() == [1, 2, 3, 4, 0, -100]
