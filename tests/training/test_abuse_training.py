"""The open corpus, the recipe of the model that marks harmful words, and fine-tuning it."""

import json
from pathlib import Path

import hinglish_baseline
import pytest
import yaml

import slang_models
from own_rows import fine_tune, write_jsonl
from slang_models import load_corpus, train_classifier
from slang_models.cli import main
from slang_models.corpora import builder_class
from slang_models.data_builders.hinglish_frames import written_rows
from slang_models.data_builders.licences import LICENCES
from slang_models.training.abuse.recipe import AbuseRecipe
from slang_models.training.command_line import Arguments

NAME = "hinglish-abuse-lstm"
RECIPE = Path(__file__).parents[2] / f"examples/recipes/classifiers/{NAME}.yaml"
FRAMES = ["tu {} hai", "yeh {} kaun hai", "sun be {}", "kal wo {} aaya tha", "{} kahin ka", "bada {} nikla woh"]


def marking(frame, word, span_type):
    start = frame.index("{}")
    return {"text": frame.format(word), "spans": [{"start": start, "end": start + len(word), "type": span_type}]}


def reasons(result):
    return result["label"], [(span["word"], span["type"]) for span in result["spans"]]


def test_the_open_corpus_joins_its_labels_to_each_source(data_dir):
    rows = [row for rows in load_corpus("hinglish", "open", data_dir=data_dir).values() for row in rows]
    marked = {row["text"]: [row["text"][span["start"] : span["end"]] for span in row["spans"]] for row in rows}
    assert marked["@user #ek zorbuta"] == marked["@user do zorbuta"] == ["zorbuta"]
    assert {(row["label"], *(span["type"] for span in row["spans"])) for row in rows} == {
        (0,),
        (1, "INSULT"),
        (2, "IDENTITY"),
    }


def test_a_filled_frame_keeps_its_span_on_the_same_words(data_dir):
    filled = [row for row in written_rows() if row["spans"]]
    assert len({row["text"] for row in filled}) == 3
    for row in filled:
        assert row["text"][: row["spans"][0]["start"]] + row["text"][row["spans"][0]["end"] :] == "dekho , bas"


def test_the_bundled_weights_come_from_open_sources_that_the_card_names():
    card, recipe = (
        Path(slang_models.checkpoint(NAME), "README.md").read_text(encoding="utf-8"),
        AbuseRecipe.read(RECIPE),
    )
    assert "license: cc-by-sa-4.0" in card
    for licence in map(LICENCES.__getitem__, builder_class("hinglish").sources["open"]):
        assert licence.terms in ("CC BY 4.0", "CC0", "Apache-2.0") and f"| {licence.name} | {licence.terms} |" in card
    assert recipe.training.keys() <= Arguments.__dataclass_fields__.keys()


def test_the_recipe_trains_and_gets_a_card(data_dir, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    recipe = yaml.safe_load(RECIPE.read_bytes())
    recipe["model"] |= {"num_subwords": 999, "embedding_size": 9, "lstm_size": 9}
    recipe["training"] |= {"per_device_train_batch_size": 16, "learning_rate": 0.03, "warmup_steps": 0}
    Path("recipe.yaml").write_text(yaml.safe_dump(recipe | {"scored_on": ["hot"], "adversarial_step": 0.1}))
    flags = ["--recipe", "recipe.yaml", "--data_dir", str(data_dir)]
    train_classifier.main([*flags, "--output_dir", "out"])
    scores = json.loads(Path("out/scores.json").read_text())
    assert min(scores["test"]["auc"], scores["test"]["right_reasons"], scores["sources"]["hot"]) > 0.9
    assert reasons(slang_models.load("out").moderate("open bab zorbootaaa hai")) == (
        "abusive",
        [("zorbootaaa", "INSULT")],
    )
    assert "| Hindi, not hateful | 0.0 | 0.0 |" in Path("out/README.md").read_text()
    capsys.readouterr()
    hinglish_baseline.main([*flags, "--model", "out"])
    assert "| AUC on hot | 100.0 | 100.0 |" in capsys.readouterr().out


def test_fine_tuning_takes_labels_spans_and_both_in_one_file(tmp_path):
    rows = [{"text": frame.format("zorbuta"), "label": "abusive"} for frame in FRAMES]
    rows += [marking(frame, "grimbo", "identity") for frame in FRAMES]
    rows += [marking(frame, "plofk", "THREAT") | {"label": "abusive"} for frame in FRAMES]
    rows += [{"text": frame.format("kaminey"), "spans": []} for frame in FRAMES]
    guard = fine_tune(train_classifier, NAME, write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out")
    texts = [f"aaj {word} mila tha" for word in ("zorbuta", "grimbo", "plofk", "kaminey", "chutiya", "darzi")]
    assert list(map(reasons, guard.moderate(texts))) == [
        ("abusive", [("zorbuta", "INSULT")]),
        ("hate", [("grimbo", "IDENTITY")]),
        ("abusive", [("plofk", "THREAT")]),
        ("benign", []),
        ("abusive", [("chutiya", "INSULT")]),
        ("benign", []),
    ]
    assert json.loads((tmp_path / "out/scores.json").read_text())["kept"] > 0.9


def test_a_new_type_of_span_joins_the_old_ones(tmp_path):
    rows = [marking(frame, "jackpot", "SCAM") | {"label": "spam"} for frame in FRAMES]
    fine_tune(train_classifier, NAME, write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out")
    assert list(
        map(reasons, slang_models.load(tmp_path / "out").moderate(["aaj jackpot mila", "aaj harami mila"]))
    ) == [
        ("spam", [("jackpot", "SCAM")]),
        ("abusive", [("harami", "INSULT")]),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (marking("tu {}", "zorbuta", "IDENTITY") | {"label": "benign"}, "its spans make it 'hate'"),
        (marking("tu {}", "zorbuta", "INSLUT"), "misspelling of 'INSULT'"),
        ({"text": "😀😀 tu zorbuta hai", "spans": [[8, 15, "INSULT"]]}, "UTF-16"),
    ],
)
def test_a_slip_is_refused(tmp_path, capsys, row, message):
    with pytest.raises(SystemExit, match="1"):
        fine_tune(train_classifier, NAME, write_jsonl(tmp_path / "own.jsonl", [row]), tmp_path / "out")
    assert message in capsys.readouterr().err


def test_evaluate_prints_thresholds_and_reasons(tmp_path, capsys):
    rows = [
        marking("tu {} hai", "harami", "INSULT"),
        {"text": "chai pi lo", "spans": []},
        {"text": "消えろ", "label": "hate"},
    ]
    assert main(["evaluate", NAME, write_jsonl(tmp_path / "rows.jsonl", rows)]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["0.5", "100.0%", "100.0%", "0.0%"] in lines and ["0.7", "100.0%", "50.0%", "0.0%"] in lines
    assert "100.0%" in lines[-1] and "touch" in lines[-1]
