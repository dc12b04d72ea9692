"""Fine-tuning the bundled models on a user's rows, and scoring them."""

import json
import shutil
from pathlib import Path

import evaluate
import pytest
import torch
from datasets import ClassLabel, Dataset
from safetensors.torch import load_file
from transformers import TrainerState, TrainingArguments

import slang_models
from own_rows import TEACHING, UNSEEN, fine_tune, held_out, taught_rows, write_jsonl
from slang_models import train, train_classifier
from slang_models.cli import options as cli
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import score_tagger
from slang_models.inference.graph_models import GraphModel
from slang_models.training.saving import save_at_half_precision
from slang_models.training.trainer import ReproducibleTrainer
from tiny import TINY_MODELS

POSTS = [
    f"{who} {what}"
    for who in ("yeh", "woh", "tera dost", "mera bhai", "boss")
    for what in ("{} hai", "ek {} nikla", "toh bada {} hai yaar", "{} jaisa lagta hai")
]


@pytest.mark.parametrize(
    ("name", "language", "term", "span_type"),
    [("slang-bilstm-crf", "en", "purple", "NEW_SENSE"), ("slang-ja-elmo-crf", "ja", "ズンドコ鱈ばやし祭り", "GAMING")],
)
def test_fifty_rows_teach_a_term_and_the_rest_is_kept(tmp_path, name, language, term, span_type):
    file = write_jsonl(
        tmp_path / "own.jsonl", taught_rows(language, term, span_type.lower() if language == "en" else span_type)
    )
    before, after = slang_models.pipeline(name, device="cpu"), fine_tune(train, name, file, tmp_path / "out")
    texts = [text.format(term) for text in UNSEEN[language]]
    assert term not in [span["word"] for spans in before(texts) for span in spans]
    assert [[(span["word"], span["entity_group"]) for span in spans] for spans in after(texts)] == [
        [(term, span_type)]
    ] * 5
    light = slang_models.load(tmp_path / "out")
    assert isinstance(light.model, GraphModel)
    assert [[span["word"] for span in result["spans"]] for result in light.detect(texts)] == [[term]] * 5
    assert not any(after([text.format({"en": "quiet", "ja": "静か"}[language]) for text in TEACHING[language]]))

    old, new = (score_tagger(find_spans(tagger, held_out(language)), held_out(language)) for tagger in (before, after))
    assert new["span_f1"] > old["span_f1"] - 0.02
    assert list((tmp_path / "out/runs").rglob("events.out.tfevents.*"))


@pytest.mark.parametrize("name", ["english-crf", "english-mlp", "japanese-word"])
def test_every_kind_of_tagger_grows(tmp_path, name):
    save_at_half_precision(*TINY_MODELS[name](), tmp_path / "base")
    (tmp_path / "own.conll").write_text(
        f"{'so' if 'english' in name else 'もう'} O\nzorply B-MINE\nzorp I-MINE\n\n", "utf-8"
    )
    tagger = fine_tune(train, tmp_path / "base", tmp_path / "own.conll", tmp_path / "out", "--max_steps", "2")
    assert tagger.model.config.labels[-2:] == ["B-MINE", "I-MINE"]
    assert len(tagger("so zorply", aggregation_strategy="none", ignore_labels=[])) >= 2
    assert ("zorply" in tagger.tokenizer.get_vocab()) == name.startswith("english")


def test_the_classifier_learns_an_insult_and_keeps_the_old_ones(tmp_path):
    rows = [{"text": post.format("zorbuta"), "label": "Abusive"} for post in POSTS]
    classify = fine_tune(
        train_classifier, "hinglish-abuse-lstm", write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out"
    )
    texts = ["chup kar zorbuta", "tu bahut kamina hai saale", "kal milte hain", "mera bhai doctor hai"]
    assert [result["label"] for result in classify(texts)] == ["abusive", "abusive", "benign", "benign"]


def test_the_classifier_takes_new_labels_from_a_dataset(tmp_path):
    words = [("lottery winner", 0), ("teacher", 1)]
    rows = [
        {"post": post.format(f"{word} {'ab' * size}"), "label": label}
        for post in POSTS
        for word, label in words
        for size in range(6)
    ]
    Dataset.from_list(rows).cast_column("label", ClassLabel(names=["spam", "ok"])).to_parquet(
        tmp_path / "rows/train.parquet"
    )
    train_classifier.main(["--dataset_name", str(tmp_path / "rows"), "--output_dir", str(tmp_path / "out")])
    classify = slang_models.pipeline(tmp_path / "out")
    assert classify.model.config.labels == ["ok", "spam"]
    assert [result["label"] for result in classify(["aap lottery winner ho", "aap teacher ho"])] == ["spam", "ok"]
    assert json.loads((tmp_path / "out/scores.json").read_text())["validation_macro_f1"] == 1
    assert "license: cc-by-sa-4.0" in (tmp_path / "out/README.md").read_text()


def test_bad_rows_are_named_before_training(tmp_path, capsys):
    rows = [*taught_rows("en", "zorply")[:1], {"text": "hi", "spans": [{"start": 0, "end": 9, "type": "X"}]}]
    with pytest.raises(SystemExit, match="1"):
        fine_tune(train, "slang-bilstm-crf", write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out")
    assert f"Line 2 of {tmp_path / 'own.jsonl'}: the span 0-9" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.fixture
def run_flags(tmp_path):
    save_at_half_precision(*TINY_MODELS["english-crf"](), tmp_path / "base")
    rows = write_jsonl(tmp_path / "own.jsonl", taught_rows("en", "zorply"))
    flags = {
        "model_name_or_path": tmp_path / "base",
        "train_file": rows,
        "validation_file": rows,
        "per_device_train_batch_size": 512,
    }
    flags |= {"max_steps": 12, "eval_strategy": "steps", "save_strategy": "steps", "eval_steps": 2, "save_steps": 2}
    return lambda name, **more: [
        f"--{flag}={value}" for flag, value in (flags | more | {"output_dir": tmp_path / name}).items()
    ]


def test_a_run_that_is_killed_while_saving_resumes_to_the_same_weights(tmp_path, run_flags, monkeypatch):
    settings = {"metric_for_best_model": "loss", "learning_rate": 0.01, "early_stopping_patience": 0}
    train.main(run_flags("whole", **settings))
    save = TrainerState.save_to_json

    def die_halfway(state, path):
        save(state, path)
        if state.global_step == 10:
            Path(path).write_text(Path(path).read_text()[:100])
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TrainerState, "save_to_json", die_halfway)
        train.main(run_flags("killed", **settings))
    assert not (tmp_path / "killed/config.json").exists()
    for _ in ("from step 8, in the second epoch", "after the last step"):
        train.main(run_flags("killed", **settings, resume_from_checkpoint="latest"))
        torch.testing.assert_close(
            *(load_file(tmp_path / name / "model.safetensors") for name in ("killed", "whole")), atol=0, rtol=0
        )


def test_training_stops_early_and_keeps_the_best(tmp_path, run_flags):
    # Preferring a high loss makes an early evaluation the best.
    train.main(
        run_flags(
            "out",
            metric_for_best_model="loss",
            greater_is_better=True,
            early_stopping_patience=2,
            learning_rate=0.01,
            max_steps=30,
        )
    )
    first, last = sorted(int(path.name.partition("-")[2]) for path in (tmp_path / "out").glob("checkpoint-*"))
    assert first + 4 == last < 30
    folders = (tmp_path / f"out/checkpoint-{first}", tmp_path / "out")
    best, kept = (load_file(folder / "model.safetensors")["head.crf.transitions"] for folder in folders)
    assert torch.equal(best.half(), kept)


def test_a_finished_run_trains_on_when_more_is_asked_for(tmp_path, run_flags):
    steps = []
    for epochs in (1, 1, 2):
        settings = {"max_steps": -1, "num_train_epochs": epochs, "save_strategy": "epoch", "eval_strategy": "epoch"}
        train.main(run_flags("out", **settings, load_best_model_at_end=False, resume_from_checkpoint="latest"))
        steps.append(load_file(tmp_path / "out/model.safetensors")["head.crf.transitions"].tolist())
    assert steps[0] == steps[1] != steps[2]


def test_the_model_is_saved_before_anything_else_can_fail(tmp_path, run_flags, monkeypatch):
    monkeypatch.setattr("slang_models.training.tagger.run.score_splits", lambda *_, **__: open(tmp_path / "absent"))  # noqa: PTH123, SIM115
    with pytest.raises(SystemExit, match="1"):
        train.main(run_flags("out", max_steps=2))
    assert "zorply" in slang_models.pipeline(tmp_path / "out").tokenizer.get_vocab()


def test_the_stricter_licence_stays_whatever_else_the_base_card_lacks(tmp_path, data_dir, monkeypatch):
    save_at_half_precision(*TINY_MODELS["english-crf"](), tmp_path / "base")
    (tmp_path / "base/README.md").write_text("---\nlicense: cc-by-nc-4.0\nmodel-index:\n- results: [{}]\n---\n")
    (tmp_path / "recipe.yaml").write_text(f"base_model: {tmp_path / 'base'}\ntraining: {{max_steps: 1}}")
    monkeypatch.setattr(evaluate.config, "HF_METRICS_CACHE", tmp_path / "recipe.yaml/unwritable")
    train.main([f"--recipe={tmp_path / 'recipe.yaml'}", f"--data_dir={data_dir}", f"--output_dir={tmp_path / 'out'}"])
    assert "license: cc-by-nc-4.0" in (tmp_path / "out/README.md").read_text()


def test_several_gpus_without_a_launcher_mean_one(tmp_path):
    arguments = TrainingArguments(tmp_path, use_cpu=True, per_device_train_batch_size=8)
    arguments._n_gpu = 4
    assert ReproducibleTrainer(TINY_MODELS["elmo"]()[0], arguments).args.train_batch_size == 8


def test_a_run_that_diverges_writes_no_model(tmp_path, run_flags, capsys):
    with pytest.raises(SystemExit, match="1"):
        train.main(run_flags("out", learning_rate="inf", logging_steps=1))
    assert "diverged" in capsys.readouterr().err
    assert not (tmp_path / "out/config.json").exists()


def test_resuming_does_not_overwrite_another_model(tmp_path, run_flags, capsys):
    shutil.copytree(tmp_path / "base", tmp_path / "out")
    with pytest.raises(SystemExit, match="1"):
        train.main(run_flags("out", resume_from_checkpoint="latest"))
    assert "not empty" in capsys.readouterr().err


def test_evaluate_prints_scores_and_writes_mistakes(tmp_path, capsys):
    rows = [
        {"text": "oh lol", "spans": [[3, 6, "NEW_WORD"]]},
        {"text": "the door, lol", "spans": [[4, 8, "NEW_SENSE"]]},
    ]
    command = ["evaluate", "slang-bilstm-crf", write_jsonl(tmp_path / "rows.jsonl", rows)]
    assert cli.main([*command, "--mistakes", str(tmp_path / "mistakes.jsonl")]) == 0
    assert ["span", "50.0%", "50.0%", "50.0%", "0.0%", "to", "100.0%"] in map(
        str.split, capsys.readouterr().out.splitlines()
    )
    mistake = json.loads((tmp_path / "mistakes.jsonl").read_text())
    assert [[span["word"] for span in mistake[kind]] for kind in ("missed", "wrong")] == [["door"], ["lol"]]


def test_evaluate_a_classifier(tmp_path, capsys):
    (tmp_path / "rows.csv").write_text("Text;Label\nkal milte hain;BENIGN\nkal aana;hate\n")
    command = ["evaluate", "hinglish-abuse-lstm", str(tmp_path / "rows.csv")]
    assert cli.main([*command, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 0.5
    (tmp_path / "rows.csv").write_text("text,label\nkal milte hain,0\n")
    assert cli.main(command) == 1
    assert "'0' is not one of the model's: benign, abusive, hate" in capsys.readouterr().err
