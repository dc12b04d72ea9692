"""The model that marks harmful words: its reading of words, its matching, its decoder and its loss."""

from itertools import pairwise

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import slang_models
from slang_models.glossary.abuse import AbuseTerms
from slang_models.glossary.entries import Sense
from slang_models.inference.pretrained import runner_of
from slang_models.modeling.abuse.featurizer import SPAN_TYPES
from slang_models.modeling.abuse.harm import HarmScheme, find_harm
from slang_models.modeling.abuse.matching import term_codes
from slang_models.modeling.abuse.tokenization_abuse import AbuseTokenizer
from slang_models.modeling.text.decoding import softmax
from slang_models.modeling.text.encoded_texts import EncodedTexts
from tiny import TEXTS, tiny_abuse

FEATURIZER = AbuseTokenizer.from_vocabulary(
    ["god", "kami", "na", "koi", "ho"], abusive=["kamina", "asshole", "gand", "कुत्ता"]
).featurizer
ODD_TEXT = st.text(st.characters() | st.sampled_from(" \n'*#@.!$01aKi\u200d😀क़्ा&;تو"), max_size=40)


@pytest.mark.parametrize(
    "spelling",
    ["KAMINA", "k@mina", "kam1na", "k4min@", "k*mina", "k**a", "kаminа", "ᴋᴀᴍɪɴᴀ", "𝐤𝐚𝐦𝐢𝐧𝐚", "kämína", "kami\u200bna"],
)
@pytest.mark.parametrize("frame", ["tum {} ho", "😀&amp;awww...{}, ho", "#{}", "*{}*"])
def test_a_disguised_word_is_read_at_its_offsets(spelling, frame):
    text = frame.format(spelling)
    start, end = FEATURIZER.token_offsets([text])[0][1 + FEATURIZER.spellings(text).index("kamina")]
    assert text[start:end] == spelling


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#TuKaminaHai #yekaminanikla #gandhiji", "tu kamina hai ye kamina nikla gandhiji"),
        ("@sshole @some_one www.example.com/kamina", "asshole @user @user"),
        ("my g*d, 500BC!!", "my god , 500 bc ."),
        ("कुत ् ता कुत् ता क*ता जगत् कल्याण", "कुत्ता कुत्ता कुत्ता जगत् कल्याण"),
        ("don't 😂😂 ¯\\_(ツ)_/¯", "dont 😂"),
    ],
)
def test_words(text, words):
    assert FEATURIZER.prepare([text]) == [words]


@pytest.mark.parametrize("unit", ["a", "a*", "*", "a ", "a@", "@", "e1", "&", "a.", "क*", "aB", "a.b@"])
def test_long_runs_are_read_to_the_end(unit):
    assert FEATURIZER.spellings(unit * 50_000 + " - kamina")[-1] == "kamina"


@given(ODD_TEXT)
def test_each_token_has_offsets_and_they_are_in_order(text):
    encoded = FEATURIZER.encode_texts([text])
    offsets = encoded.offsets[0][1:-1]
    assert len(offsets) == encoded.lengths[0] - 2
    assert all(before[1] <= after[0] for before, after in pairwise(offsets))
    assert all(start < end <= len(text) for start, end in offsets)


@pytest.mark.parametrize(
    ("texts", "matched"),
    [
        (["ho ka mi na ho"], "ka mi na"),
        (["k.a.m.i.n.a"], "k . a . m . i . n . a"),
        (["kam😀ina"], "kamina"),
        (["koi kameenaa"], "kameenaa"),
        (["teri aisi"], "teri aisi"),
        (["koi kami na ho"], ""),
        (["kam", "ina", "teri", "aisi"], ""),
    ],
)
def test_terms_are_found_in_pieces_and_by_sound_but_not_across_texts(texts, matched):
    table = AbuseTerms([Sense("kamina"), Sense("teri aisi")], FEATURIZER, SPAN_TYPES, guess=False).table()
    codes = np.maximum(*term_codes(FEATURIZER.encode_texts(texts).inputs, table))
    words = [word for text in texts for word in ("", *FEATURIZER.spellings(text), "")]
    assert " ".join(np.array(words)[codes > 0]) == matched


def test_a_doubtful_word_joins_a_span_and_a_change_of_type_ends_it():
    harm_and_type = [(0, 1), (0.3, 1), (0.9, 3), (0.3, 2), (0.8, 4), (0.1, 4), (0.4, 1), (0, 1), (0.6, 1), (0, 1)]
    words = np.array([np.eye(5)[0] * (1 - harm) + np.eye(5)[own] * harm for harm, own in harm_and_type])
    assert np.stack(find_harm(words, 0.5), 1) == pytest.approx(
        np.array([[1, 3, 3, 0.9], [4, 4, 4, 0.8], [8, 8, 1, 0.6]])
    )


@given(st.integers(0, 2**16), st.sampled_from([0.1, 0.5, 0.9]))
def test_the_label_follows_from_the_spans_and_by_default_is_the_likeliest(seed, threshold):
    generator, scheme = np.random.default_rng(seed), HarmScheme(tiny_abuse()[0].config)
    words = softmax(generator.normal(size=(120, 5)) * 1.5 + [3, 0, 0, 0, 0])
    words[::4] = np.eye(5)[0]
    verdicts = scheme.judge(words, EncodedTexts({"letters": np.ones(120)}, np.full(30, 4)), threshold)
    spans, expected = find_harm(words, threshold), np.zeros(30, int)
    np.maximum.at(expected, spans.first // 4, scheme.label_of[spans.types])
    assert verdicts.labels.tolist() == expected.tolist()
    assert verdicts.scores.sum(1) == pytest.approx(1) and verdicts.harm == pytest.approx(1 - verdicts.scores[:, 0])
    assert threshold != 0.5 or verdicts.scores.argmax(1).tolist() == expected.tolist()


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_changes_nothing(side):
    model, tokenizer = tiny_abuse()
    together = model(**tokenizer([TEXTS[0], "word " * 40], padding=True, padding_side=side, return_tensors="pt"))
    torch.testing.assert_close(together.logits[0], model(**tokenizer(TEXTS[0], return_tensors="pt")).logits[0])


@pytest.mark.parametrize("own_loss", [False, True])
def test_it_learns_from_labels_alone_which_word_is_the_reason(own_loss):
    torch.manual_seed(0)
    model, tokenizer = tiny_abuse()
    texts, labels = ["that was", "that was lit", "lit was that", "was lamp", "lamp that", ""], [0, 1, 1, 2, 2, 0]
    inputs, labels = tokenizer(texts, padding=True, return_tensors="pt"), torch.tensor(labels)
    optimizer = torch.optim.Adam(model.parameters(), 0.03)
    for _ in range(120):
        optimizer.zero_grad()
        output = model(**inputs, labels=labels)
        (torch.nn.functional.cross_entropy(output.logits, labels) if own_loss else output.loss).backward()
        optimizer.step()
    results = runner_of(model, tokenizer).moderate(texts)
    assert [model.config.label2id[result["label"]] for result in results] == labels.tolist()
    assert [bool(result["spans"]) for result in results] == (labels > 0).tolist()


@pytest.mark.parametrize("options", [{}, {"top_k": None}])
def test_both_pipelines_agree(tmp_path, options):
    torch.manual_seed(0)
    for part in tiny_abuse():
        part.save_pretrained(tmp_path)
    texts = ["", *TEXTS, "\ud83d", "l*l that " * 30]
    expected = transformers.pipeline("text-classification", str(tmp_path), device="cpu")(texts, batch_size=3, **options)
    for found, stock in zip(slang_models.pipeline(tmp_path, device="cpu")(texts, **options), expected, strict=True):
        found, stock = (own if options else [own] for own in (found, stock))
        assert found[0]["label"] == stock[0]["label"]
        assert {own["label"]: own["score"] for own in found} == pytest.approx(
            {own["label"]: own["score"] for own in stock}, abs=1e-4
        )
