import pytest
import torch
import transformers

import slang_models
from slang_models.modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from slang_models.training.classifier.glove import count_cooccurrences
from tiny import TEXTS, tiny_hinglish

TOKENIZER = HinglishTokenizer.from_vocabulary([], maskable=["kamini", "kamina"], own_forms={"sheet": "shit'"})


@pytest.mark.parametrize(
    "spelling",
    [
        "KAMINA",
        "kameena",
        "kaminaaa",
        "k@mina",
        "kam1na",
        "kamin@",
        "k*mina",
        "k**a",
        "*kamina*",
        "k a m i n a",
        "k.a.m.i.n.a",
        "kami\u200bna",
        "#kamina",
        "कमीना",
    ],
)
def test_spellings_have_one_form(spelling):
    assert TOKENIZER.featurizer.forms([f"tum {spelling}!! ho"]) == [["tum", "kmina", "ho"]]


def test_negations_pronouns_and_emoji_stay_but_handles_and_addresses_go():
    assert TOKENIZER.featurizer.prepare(["@someone tu nahi😂😂 https://example.com/x kamina!tu sheet"]) == [
        "tu nhi 😂 kmina tu shit'"
    ]


@pytest.mark.parametrize("unit", ["a", "a*", "*", "a ", "a@", "e", "&", "a."])
def test_long_runs_are_read_to_the_end(unit):
    assert TOKENIZER.featurizer.forms([unit * 50_000 + " - kamina"])[0][-1] == "kmina"


def test_the_papers_steps_are_saved_with_the_tokenizer(tmp_path):
    HinglishTokenizer.from_vocabulary(
        [],
        preprocessing="paper",
        stop_words=["mera"],
        transliterations={"घर": "ghar"},
        translations={"ghar": "house"},
        variants={"kmina": "mean person"},
    ).save_pretrained(tmp_path)
    assert HinglishTokenizer.from_pretrained(tmp_path).featurizer.prepare(["Mera घर, 2 kameena 😂 ok"]) == [
        "house mean person ok"
    ]


@pytest.mark.parametrize("pooling", ["last", "max"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_changes_nothing(pooling, side):
    model, tokenizer = tiny_hinglish(pooling=pooling)
    together = model(**tokenizer([TEXTS[0], "word " * 40], padding=True, padding_side=side, return_tensors="pt"))
    torch.testing.assert_close(together.logits[0], model(**tokenizer(TEXTS[0], return_tensors="pt")).logits[0])


@pytest.mark.parametrize("freeze", [True, False])
def test_transfer_replaces_the_last_two_layers(tmp_path, freeze):
    model, _ = tiny_hinglish()
    model.replace_last_layers(4, freeze=freeze)
    trained = {name.rpartition(".")[0] for name, weight in model.named_parameters() if weight.requires_grad}
    assert (trained == {"dense.1", "dense.2"}) == freeze
    model.save_pretrained(tmp_path)
    assert [layer.out_features for layer in transformers.AutoModel.from_pretrained(tmp_path).dense] == [9, 4, 3]


@pytest.mark.parametrize("options", [{}, {"top_k": None}, {"top_k": 2}])
@pytest.mark.parametrize("inputs", ["l*l that", ["", *TEXTS, "\ud83d"]])
def test_both_pipelines_agree(tmp_path, inputs, options):
    for part in tiny_hinglish():
        part.save_pretrained(tmp_path)
    expected = transformers.pipeline("text-classification", str(tmp_path), device="cpu")(
        inputs, batch_size=3, **options
    )
    found = slang_models.pipeline(tmp_path, device="cpu")(inputs, **options)

    def approximately(result):
        return list(map(approximately, result)) if isinstance(result, list) else pytest.approx(result, abs=1e-4)

    assert found == approximately(expected)


def test_glove_counts_by_distance_within_a_sentence():
    pairs, counts = count_cooccurrences([[0, 1, 2], [3, 0, 1]], vocab_size=4)
    one_way = {
        (first, second): count
        for (first, second), count in zip(pairs.tolist(), counts.tolist(), strict=True)
        if first < second
    }
    assert one_way == {(0, 1): 2, (0, 2): 0.5, (1, 2): 1, (0, 3): 1, (1, 3): 0.5}
    assert len(pairs) == 10


def test_a_long_post_gets_its_least_benign_window():
    model, tokenizer = tiny_hinglish()
    inputs = tokenizer(" ".join(TEXTS * 2), return_tensors="pt")
    starts = range(0, inputs["input_ids"].shape[1] - 4, 12)
    windows = [
        model(**{name: values[:, start : start + 16] for name, values in inputs.items()}).logits for start in starts
    ]
    torch.testing.assert_close(model(**inputs).logits, min(windows, key=lambda logits: logits.softmax(-1)[0, 0]))
