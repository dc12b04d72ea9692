import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

import slang_models

NAME, PLAIN = "slang-bilstm-crf", "the meeting starts at noon"
SAMPLES = [PLAIN, "", "ngl that party was lit", "my cat is sick", "he zorped the exam", "we left so early", "no cap fr"]


@pytest.fixture(scope="module")
def slang():
    return slang_models.load(NAME)


def places(result):
    return [(span["start"], span["end"]) for span in result["spans"]]


def test_only_a_text_of_plain_words_is_passed_over(slang):
    scores = [result["score"] for result in slang.detect([PLAIN, "my cat is sick", "the meeting starts at zorp"])]
    assert scores[0] == 0 and all(scores[1:])
    assert slang_models.load("slang-ja-elmo-crf").detect("会議は明日です")["score"] == 0


def test_a_rare_term_is_passed_over_only_if_the_model_never_took_it_for_slang(slang):
    assert slang.detect("we left so early")["score"] == 0 < slang.detect("we left my mother")["score"]
    assert slang.detect("we left so early", glossary={"so": {"use": "rarely"}})["score"] > 0


def test_own_terms_are_found_among_plain_words(slang):
    assert places(slang.detect(PLAIN, glossary={"noon": {"meaning": "late", "use": "always"}})) == [(22, 26)]


@given(texts=st.lists(st.sampled_from(SAMPLES), min_size=1, max_size=6))
def test_every_interface_and_every_batch_passes_over_the_same_texts(slang, english, texts):
    alone = list(map(slang.detect, texts))
    for results in (slang.detect(texts), slang.detect(texts, suspects=True), english.detect(texts)):
        assert list(map(places, results)) == list(map(places, alone))
        assert [own["score"] for own in results] == pytest.approx([own["score"] for own in alone], abs=1e-4)
    scores = english.model(**english.tokenizer(texts, padding=True, return_tensors="pt")).sentence_scores
    assert (scores == 0).tolist() == [result["score"] == 0 for result in alone]


def test_suspects_come_from_the_network_even_among_plain_words(slang):
    assert slang.decode([PLAIN], {"suspects": True})[1].probabilities[1:-1, 1].all()


@pytest.mark.parametrize("in_training_mode", [False, True])
def test_a_plain_word_can_be_taught_in_any_loop(in_training_mode, tmp_path):
    path = slang_models.checkpoint(NAME)
    model, tokenizer = AutoModel.from_pretrained(path).train(in_training_mode), AutoTokenizer.from_pretrained(path)
    optimizer, labels = torch.optim.Adam(model.parameters(), 3e-3), torch.tensor([[-100, 0, 0, 0, 0, 1, -100]])
    for _ in range(25):
        optimizer.zero_grad()
        model(**tokenizer([PLAIN], return_tensors="pt"), labels=labels).loss.backward()
        optimizer.step()
    (fresh := AutoModel.from_pretrained(path)).load_state_dict(model.state_dict())
    fresh.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert places(slang_models.load(tmp_path).detect(PLAIN)) == [(22, 26)]
