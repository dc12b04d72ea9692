import pytest
import torch
import transformers
from datasets import Dataset, Features
from transformers import AutoModel, AutoTokenizer
from transformers.pipelines.pt_utils import KeyDataset

import slang_models
from tiny import TEXTS, TINY_MODELS

POSTS = ["the door is shut", "it rains", "that party was lit", "tu k@mina hai", "এটা একটা বাক্য", "ngl he ghosted me"]


@pytest.fixture(params=[name for name in TINY_MODELS if name != "elmo"])
def model_and_tokenizer(request):
    torch.manual_seed(0)
    return TINY_MODELS[request.param]()


def test_a_key_dataset_is_read_like_a_list(english):
    rows = KeyDataset(Dataset.from_dict({"text": POSTS}), "text")
    assert [[span["word"] for span in spans] for spans in english(rows, batch_size=2)] == [
        [span["word"] for span in spans] for spans in english(POSTS)
    ]
    classify = slang_models.pipeline("hinglish-abuse-lstm", device="cpu")
    assert [own["label"] for own in classify(rows)] == [own["label"] for own in classify(POSTS)]


def test_split_words_give_the_stock_pipelines_spans(english, stock_english):
    def places(results):
        return [[(span["start"], span["end"]) for span in spans] for spans in results]

    words = [["that", "party", "was", "lit"], ["tbh", "no"]]
    assert places(english(words, is_split_into_words=True)) == [[(15, 18)], [(0, 3)]]
    assert places(english(words[0], is_split_into_words=True)) == places(
        stock_english(words[0], is_split_into_words=True)
    )
    with pytest.raises(TypeError, match="list of words"):
        english("tbh no", is_split_into_words=True)


def test_the_stock_options_load_and_cut_nothing(tmp_path):
    tag = slang_models.pipeline(cache_dir=tmp_path, device_map="cpu", truncation=True)
    assert [span["word"] for span in tag("word " * 600 + "lmao", truncation=True, max_length=8)] == ["lmao"]
    with pytest.raises(ValueError, match="one device"):
        slang_models.pipeline(device_map={"encoder": "cpu", "head": "meta"})


def test_added_tokens_get_vectors_that_train_and_are_saved(model_and_tokenizer, tmp_path):
    model, tokenizer = model_and_tokenizer
    word = "鬱" if model.config.language == "ja" else "plomk"
    before, size = model(**tokenizer(TEXTS[0], return_tensors="pt")).logits, len(tokenizer)
    assert (tokenizer.add_tokens([word]), tokenizer.add_tokens([word])) == (1, 0)
    assert model.resize_token_embeddings(len(tokenizer)) is model.get_input_embeddings()
    assert model.config.vocab_size == size + 1
    torch.testing.assert_close(model(**tokenizer(TEXTS[0], return_tensors="pt")).logits, before)

    inputs, weight = tokenizer(word, return_tensors="pt"), model.get_input_embeddings().weight.requires_grad_()
    assert size in inputs["input_ids"]
    output = model(**inputs, output_hidden_states=True)
    output.last_hidden_state.sum().backward()
    # As in its paper, the Japanese model leaves its vectors as they are.
    assert model.config.language == "ja" or weight.grad[size].any()
    for part in model, tokenizer:
        part.save_pretrained(tmp_path)
    again = AutoModel.from_pretrained(tmp_path)(**AutoTokenizer.from_pretrained(tmp_path)(word, return_tensors="pt"))
    torch.testing.assert_close(again.logits, output.logits)
    with pytest.raises(ValueError, match="only grow"):
        model.resize_token_embeddings(size)


def test_hidden_states_are_what_feature_extraction_gives(model_and_tokenizer):
    model, tokenizer = model_and_tokenizer
    inputs = tokenizer(TEXTS[0], return_tensors="pt")
    assert model(**inputs).hidden_states is None
    first, last = model(**inputs, output_hidden_states=True).hidden_states
    assert first.shape[:2] == inputs["input_ids"].shape
    extract = transformers.pipeline("feature-extraction", model=model, tokenizer=tokenizer, device="cpu")
    torch.testing.assert_close(extract(TEXTS[0], return_tensors=True), last)


@pytest.mark.parametrize("count", [2, 7])
def test_num_labels_gives_a_new_head_that_trains(model_and_tokenizer, count, tmp_path):
    model, tokenizer = model_and_tokenizer
    model.save_pretrained(tmp_path)
    model = AutoModel.from_pretrained(tmp_path, num_labels=count, ignore_mismatched_sizes=True)
    inputs = tokenizer(TEXTS[0], return_tensors="pt")
    logits = model(**inputs).logits
    assert logits.shape[-1] == count
    loss = model(**inputs, labels=torch.full(logits.shape[:-1], count - 1 if logits.dim() == 2 else 0)).loss
    assert loss.isfinite() and loss.requires_grad


@pytest.mark.parametrize("name", [None, "hinglish-abuse-lstm"])
@pytest.mark.parametrize("options", [{}, {"meanings": True}])
def test_results_fit_their_features_though_the_first_batch_has_no_span(name, options):
    model = slang_models.load(name, **options)
    run, features = model.moderate if name else model.detect, Features(result=model.features())
    rows = Dataset.from_dict({"text": POSTS}).map(
        lambda texts: {"result": run(texts)},
        input_columns="text",
        remove_columns="text",
        batched=True,
        batch_size=2,
        features=features,
        new_fingerprint="results",
    )
    for stored, result in zip(rows["result"], run(POSTS), strict=True):
        assert stored.keys() == result.keys()
        assert stored["spans"] == [pytest.approx(span, abs=1e-4) for span in result["spans"]]
        scores = {label: score for label, score in stored.get("scores", {}).items() if score is not None}
        assert scores == pytest.approx(result.get("scores", {}), abs=1e-4)


def test_a_pipelines_entities_fit_their_feature(english):
    rows = Dataset.from_dict({"spans": english(POSTS)}, Features(spans=english.entity_features()))
    assert list(rows["spans"]) == english(POSTS)
