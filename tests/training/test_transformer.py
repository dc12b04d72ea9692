"""Any Hugging Face encoder as a tagger and as a teacher, on a tiny RoBERTa."""

import gzip
import json

import choose_threshold as threshold
import english_results
import pytest
import torch
import transformers
import yaml
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

import slang_models
from own_rows import fine_tune, taught_rows, write_jsonl
from slang_models import train
from slang_models.cli import options as cli
from slang_models.data_builders.files import SourceFiles
from slang_models.inference.pipelines import SlangTaggingPipeline
from slang_models.modeling.subword_tagger import SubwordFeaturizer
from slang_models.training.saving import save_at_half_precision
from slang_models.training.tagger import label_text
from slang_models.training.tagger.distillation import read_teacher_rows
from tiny import ENGLISH_SIZES, TEXTS, randomise, tiny_japanese, tiny_transformer

READER = SubwordFeaturizer(tiny_transformer()[1])


@pytest.fixture
def teacher(data_dir, tmp_path):
    save_at_half_precision(*tiny_transformer(), tmp_path / "encoder")
    flags = [
        "--learning_rate=0.02",
        "--num_train_epochs=6",
        "--per_device_train_batch_size=8",
        "--data_dir",
        str(data_dir),
    ]
    train.main(["--model_name_or_path", str(tmp_path / "encoder"), "--output_dir", str(tmp_path / "teacher"), *flags])
    return str(tmp_path / "teacher")


def test_an_encoder_is_trained_and_tags_past_its_own_limit(teacher, capsys):
    tag = slang_models.pipeline(teacher)
    long = "my bab feels sick " * 200 + "lol"
    assert tag(long)[-1]["start"] == len(long) - 3
    assert slang_models.load(teacher).detect(long) == tag.detect(long)
    assert [[span["word"] for span in spans] for spans in tag(["", " \n", "the kof is sick lol"])] == [
        [],
        [],
        ["sick", "lol"],
    ]
    stock = transformers.pipeline("token-classification", teacher, aggregation_strategy="simple")
    assert [span["word"].strip() for span in stock("the kof is sick lol")] == ["sick", "lol"]
    capsys.readouterr()
    assert cli.main(["tag", "--no-meanings", "--model", teacher, "the kof is sick lol"]) == 0
    assert capsys.readouterr().out == "the kof is [[sick]] [[lol]]\n"


def test_a_trained_transformer_gains_a_type_and_keeps_the_rest(teacher, tmp_path):
    rows = taught_rows("en", "zorply", "WEB-SLANG")
    before = load_file(f"{teacher}/model.safetensors")["classifier.weight"]
    after = fine_tune(train, teacher, write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out", "--max_steps=1")
    assert after.model.config.id2label[len(before)] == "B-WEB-SLANG"
    torch.testing.assert_close(after.model.classifier.weight[: len(before)], before.float(), atol=1e-2, rtol=0)
    assert json.loads((tmp_path / "out/scores.json").read_text())["kept"] > 0.5


@pytest.mark.parametrize("labels", [["O", "B-X"], ["O", "I-PER"], ["O", "B-WEB-SLANG", "I-WEB-SLANG"]])
def test_any_bio_labels_give_spans_of_whole_words(labels):
    model, tokenizer = tiny_transformer()
    config = transformers.RobertaConfig(**model.config.to_dict() | {"id2label": dict(enumerate(labels))})
    transformer = transformers.AutoModelForTokenClassification.from_config(config).eval()
    by_word, characters = tiny_japanese(level="word", id2label=dict(enumerate(labels)))
    transformer.classifier.bias.data[1] = by_word.head.emissions.bias.data[1] = 50
    for tagger, word in (
        (SlangTaggingPipeline(model=transformer, tokenizer=tokenizer, device="cpu"), "zorply"),
        (SlangTaggingPipeline(model=by_word, tokenizer=characters, device="cpu"), "ラーメン"),
    ):
        assert [(span["word"], span["entity_group"]) for span in tagger(word)] == [(word, labels[1][2:])]


@given(text=st.text())
def test_words_are_in_order_and_hold_no_white_space(text):
    words = READER.word_offsets([text])[0][1:-1]
    assert "".join(text[start:end] for start, end in words) == "".join(text.split())


def test_spans_are_whole_words_and_do_not_depend_on_the_batch():
    torch.manual_seed(0)
    model, tokenizer = tiny_transformer()
    tagger = transformers.AutoModelForTokenClassification.from_config(
        transformers.RobertaConfig(**model.config.to_dict() | {"id2label": {0: "O", 1: "B-X", 2: "I-X"}})
    )
    tag = SlangTaggingPipeline(model=randomise(tagger), tokenizer=tokenizer, device="cpu")
    texts = [*TEXTS, " ".join(TEXTS * 9)]
    together = tag(texts)
    assert together[-1]
    for text, spans in zip(texts, together, strict=True):
        assert spans == [{**span, "score": pytest.approx(span["score"], abs=1e-4)} for span in tag(text)]
        assert all(f" {span['word']} " in f" {text} " for span in spans)


def test_distillation_learns_from_no_labelled_row(teacher, data_dir, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    label_text.main([teacher, "--data_dir", str(data_dir)])
    assert b"sick" not in gzip.decompress((tmp_path / "teacher-labels.jsonl.gz").read_bytes())
    corpus = slang_models.corpora.load_rows("english", "social", str(data_dir))
    rows = {row["text"]: row for row in read_teacher_rows("teacher-labels.jsonl.gz", SourceFiles(data_dir), corpus)}
    assert (
        not {"My bab feels sick!", "The market fell.", *(row["text"] for split in corpus.values() for row in split)}
        & rows.keys()
    )
    assert rows["that bab is sick lol"]["spans"][-1] == {
        "start": 17,
        "end": 20,
        "type": "NEW_WORD",
        "chance": pytest.approx(1, abs=0.2),
    }

    model = {"model_type": "slang-bilstm-crf", **ENGLISH_SIZES, "features": ["word_list", "char_cnn"], "dropout": 0.0}
    recipe = {
        "model": model,
        "teacher_labels": "teacher-labels.jsonl.gz",
        "training": {
            "num_train_epochs": 12,
            "early_stopping_patience": 0,
            "learning_rate": 0.05,
            "per_device_train_batch_size": 8,
        },
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    flags = ["--recipe", "recipe.yaml", "--data_dir", str(data_dir)]
    train.main([*flags, "--output_dir", "student"])
    assert json.loads((tmp_path / "student/scores.json").read_text())["test_span_f1"] > 0.9

    capsys.readouterr()
    english_results.main(["student", "--data_dir", str(data_dir)])
    assert "| Span recall | 100.0 | 100.0 |" in capsys.readouterr().out
    threshold.main(flags)
    assert capsys.readouterr().out.count("\n| 0.") == len(threshold.THRESHOLDS)
