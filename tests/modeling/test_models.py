"""What holds for every tagger, on tiny models."""

import pytest
import torch
import transformers

import slang_models
from slang_models.inference.pipelines import SlangTaggingPipeline
from slang_models.modeling.english.configuration_bilstm import ADDED_FEATURES, PAPER_FEATURES
from tiny import JAPANESE_TEXTS, ROWS, TEXTS, tiny_english


def encode(tokenizer, texts, **options):
    return tokenizer(texts, padding=True, return_tensors="pt", **options)


def outside_labels(inputs):
    return torch.zeros_like(inputs["input_ids"]).masked_fill(inputs["input_ids"] < 3, -100)


def test_outputs(tiny):
    model, tokenizer = tiny
    inputs = encode(tokenizer, TEXTS)
    output = model(**inputs, labels=outside_labels(inputs))
    assert output.logits.shape == (*inputs["input_ids"].shape, 5)
    assert output.last_hidden_state.shape[:2] == inputs["input_ids"].shape
    assert output.sentence_scores.shape == (len(TEXTS),)
    assert torch.equal(model(**inputs, return_dict=False)[0], output.logits)


def test_sentence_score_is_one_less_the_probability_of_no_span(tiny):
    model, tokenizer = tiny
    inputs = encode(tokenizer, ["lit"])
    output = model(**inputs, labels=torch.zeros_like(inputs["input_ids"]))
    torch.testing.assert_close(output.sentence_scores[0], 1 - (-output.loss).exp())


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_changes_nothing(tiny, side):
    model, tokenizer = tiny
    batch, alone = encode(tokenizer, [TEXTS[0], "word " * 40], padding_side=side), encode(tokenizer, TEXTS[:1])
    real = batch["attention_mask"][0].bool()
    torch.testing.assert_close(model(**batch).logits[0, real], model(**alone).logits[0], atol=1e-4, rtol=0)
    padded = {name: values[:1] for name, values in batch.items()}
    losses = [model(**inputs, labels=outside_labels(inputs)).loss for inputs in (padded, alone)]
    torch.testing.assert_close(*losses)


@pytest.mark.parametrize("length", range(1, 12))
def test_batches_of_every_small_shape_run(tiny, length):
    """A tensor's layout can change when two of its sizes are equal, or one of them is 1."""
    tagger = SlangTaggingPipeline(model=tiny[0], tokenizer=tiny[1], device="cpu")
    texts = [" ".join("a" * (length - 1))] * 2 + [""]
    assert [len(tokens) for tokens in tagger(texts, aggregation_strategy="none", ignore_labels=[])] == [
        length - 1
    ] * 2 + [0]
    assert len(tagger(texts[0], aggregation_strategy="none", ignore_labels=[])) == length - 1


def test_a_batch_of_empty_texts_has_no_loss_and_no_span(tiny):
    inputs = encode(tiny[1], ["", " "])
    output = tiny[0](**inputs, labels=outside_labels(inputs))
    assert output.loss == output.sentence_scores.sum() == output.logits.argmax(-1).sum() == 0


def test_a_hole_in_the_mask_removes_the_word():
    model, tokenizer = tiny_english()
    holed, short = encode(tokenizer, ["that party was lit"]), encode(tokenizer, ["that was lit"])
    holed["attention_mask"][0, 2] = 0
    torch.testing.assert_close(*(model(**inputs, labels=outside_labels(inputs)).loss for inputs in (holed, short)))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("autocast", [False, True])
def test_half_precision_loss_is_near_float32(tiny, dtype, autocast):
    model, tokenizer = tiny
    inputs = encode(tokenizer, ["that party was lit " * 128])
    expected = model(**inputs, labels=outside_labels(inputs)).loss
    # The CPU's fused LSTM has half precision on some processors only.
    with torch.backends.mkldnn.flags(enabled=False), torch.autocast("cpu", dtype, enabled=autocast):
        loss = (model if autocast else model.to(dtype))(**inputs, labels=outside_labels(inputs)).loss
    torch.testing.assert_close(loss, expected, rtol=0.05, atol=0)


@pytest.mark.parametrize("feature", [*PAPER_FEATURES, *ADDED_FEATURES])
def test_each_feature_works_alone_and_is_trained(feature):
    model, tokenizer = tiny_english(features=[feature], feature_boosting=False)
    inputs = encode(tokenizer, TEXTS)
    model.train()(**inputs, labels=outside_labels(inputs)).loss.backward()
    (embedding,) = model.encoder.features.embeddings.values()
    assert all(parameter.grad.abs().sum() > 0 for parameter in embedding.parameters())
    assert (model.encoder.features.pos_tagger is not None) == feature.startswith("pos")


def test_an_unknown_feature_is_refused():
    with pytest.raises(ValueError, match="pos_transition"):
        tiny_english(features=["POSt"])


def test_missing_inputs_are_named(tiny):
    model, tokenizer = tiny
    with pytest.raises(ValueError, match="all of its tokenizer's outputs"):
        model(encode(tokenizer, TEXTS)["input_ids"])


@pytest.mark.parametrize(
    ("emissions", "expected"),
    [
        # Token by token, the best tags are O and I-, which is illegal.
        ([[2, 1, -9, -9, -9], [0, -9, 9, -9, -9]], ["B-NEW_WORD", "I-NEW_WORD"]),
        # B- is the likeliest first tag, as two paths share it, but the best single path is O O.
        ([[0.3, 0, -9, -9, -9], [0, -9, -0.1, -9, -9]], ["O", "O"]),
    ],
)
def test_both_pipelines_give_the_viterbi_path(emissions, expected):
    model, tokenizer = tiny_english()
    for parameter in model.head.crf.parameters():
        parameter.data.zero_()
    model.head.emissions.register_forward_hook(lambda *_: torch.tensor([[[0.0] * 5, *emissions, [0.0] * 5]]))
    stock = transformers.pipeline("token-classification", model=model, tokenizer=tokenizer, device="cpu")
    for tagger in (stock, SlangTaggingPipeline(model=model, tokenizer=tokenizer, device="cpu")):
        assert [
            token["entity"] for token in tagger("no cap", aggregation_strategy="none", ignore_labels=[])
        ] == expected


@pytest.mark.parametrize("strategy", ["none", "simple"])
@pytest.mark.parametrize("has_threshold", [False, True])
def test_both_pipelines_agree_on_a_saved_model(tiny, tmp_path, strategy, has_threshold):
    model, tokenizer = tiny
    # Random weights could say O everywhere, which would leave nothing to compare.
    last_layer = [module for module in model.head.modules() if isinstance(module, torch.nn.Linear)][-1]
    last_layer.bias.data[0] -= 4
    texts = [*TEXTS, *JAPANESE_TEXTS, "", " ".join((TEXTS + JAPANESE_TEXTS) * 5)]
    tagger = SlangTaggingPipeline(model=model, tokenizer=tokenizer, device="cpu")
    scores = [span["score"] for spans in tagger(texts) for span in spans]
    if has_threshold:
        model.config.threshold = (min(scores) + max(scores)) / 2
        assert 0 < sum(map(len, tagger(texts))) < len(scores)
    for part in tiny:
        part.save_pretrained(tmp_path)
    stock = transformers.pipeline("token-classification", str(tmp_path), device="cpu")
    expected = stock(texts, aggregation_strategy=strategy, batch_size=4)
    found = slang_models.pipeline(tmp_path, device="cpu")(texts, aggregation_strategy=strategy)
    assert any(found)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == [{**span, "score": pytest.approx(span["score"], abs=1e-4)} for span in theirs]


def test_the_stock_trainer_and_collator_work(tiny, tmp_path):
    model, tokenizer = tiny
    rows = [dict(tokenizer(row["text"])) for row in ROWS]
    rows = [{**row, "labels": [0] * len(row["input_ids"])} for row in rows]
    trainer = transformers.Trainer(
        model,
        transformers.TrainingArguments(tmp_path, max_steps=10, learning_rate=0.02, use_cpu=True, save_strategy="no"),
        data_collator=transformers.DataCollatorForTokenClassification(tokenizer),
        train_dataset=rows,
    )
    before = trainer.evaluate(rows)["eval_loss"]
    trainer.train()
    assert trainer.evaluate(rows)["eval_loss"] < before
