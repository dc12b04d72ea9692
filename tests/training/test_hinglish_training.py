"""From made-up sources to a classifier: the corpus, training, the card and the experiments."""

import json
from pathlib import Path

import hinglish_tables
import pytest
import torch
import yaml

import slang_models
from own_rows import write_jsonl
from slang_models import load_corpus
from slang_models.corpora import builder_class
from slang_models.data_builders.files import SourceFiles
from slang_models.evaluation.moderation import score_posts
from slang_models.modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification
from slang_models.modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from slang_models.train_classifier import main
from slang_models.training.classifier import fitting as classifier
from slang_models.training.classifier.recipe import ClassifierRecipe
from slang_models.training.classifier.tokenizers import build_tokenizer
from slang_models.training.command_line import Arguments

SMALL = {
    "embedding_epochs": 2,
    "model": {"embedding_size": 9, "lstm_size": 9, "embedding_dropout": 0.0, "lstm_dropout": 0.0, "pooling": "max"},
    "training": {"num_train_epochs": 4, "learning_rate": 0.03, "per_device_train_batch_size": 16},
}
PAPER = {
    "corpus": "hot",
    "preprocessing": "paper",
    "embeddings": "glove",
    "embedding_corpora": ["davidson", "hot"],
    "transfer": {"corpus": "davidson", "freeze": False},
}


@pytest.fixture
def flags(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def flags(**recipe):
        Path("recipe.yaml").write_text(yaml.safe_dump(SMALL | recipe))
        return ["--recipe", "recipe.yaml", "--data_dir", str(data_dir)]

    return flags


def all_rows(config, data_dir):
    return [row for rows in load_corpus("hinglish", config, data_dir=data_dir).values() for row in rows]


def test_every_source_has_one_label_order(data_dir):
    labels = {row["text"]: row["label"] for row in all_rows("pooled", data_dir)}
    assert {text: label for text, label in labels.items() if len(text) < 4} == {
        name: int(name[1]) - 1
        for name in ["b1", "b2", "b3", "t1", "t3", "r1", "r2", "p1", "p2", "u1", "u2", "u3", "m1", "m2", "n1"]
    }
    for source in ("hot", "dav"):
        assert [labels[f"{source} bab {ending}"] for ending in ("accha hai", "zorbuta hai", "sab grimbo")] == [0, 1, 2]
    assert "RT @user: ek baar … & phir" in labels
    assert "dropped" not in labels


def test_only_the_published_config_keeps_duplicates(data_dir):
    distinct, published = ([row["text"] for row in all_rows(config, data_dir)] for config in ("hot", "hot_published"))
    assert (len(distinct), len(set(distinct)), len(published)) == (181, 181, 361)


def test_an_innocent_word_does_not_share_an_insults_form(data_dir):
    rows = [{"text": "zit", "label": 1}] * 20 + [{"text": "zeet", "label": 0}] * 5
    tokenizer = build_tokenizer("phonetic", rows, SourceFiles(data_dir), 99)
    insult, stretched, masked, innocent = tokenizer.featurizer.forms(["zit ziiit z*t zeet"])[0]
    assert insult == stretched == masked != innocent


def test_the_pooled_kind_of_recipe_trains_gets_a_card_and_can_be_fine_tuned(flags):
    recipe = flags(model=SMALL["model"] | {"num_subwords": 99})
    main([*recipe, "--output_dir", "out"])
    assert json.loads(Path("out/scores.json").read_text())["test"]["macro_f1"] > 0.9
    assert slang_models.pipeline("out")("hot bab zorbootaaa hai")[0]["label"] == "abusive"
    assert "| Hindi, not hateful | 0.0 | 0.0 |" in Path("out/README.md").read_text()

    rows = [{"text": f"{source} plofk hai", "label": "hate"} for source in ("hot", "dav")]
    main(["--model_name_or_path", "out", "--train_file", write_jsonl(Path("own.jsonl"), rows), "--output_dir", "own"])
    results = slang_models.load("own").moderate(["hot plofk hai", "hot bab accha hai"])
    assert [result["label"] for result in results] == ["hate", "benign"]


def test_a_grid_keeps_its_best_point(flags):
    main([*flags(**PAPER, grid={"training.learning_rate": [1e-9, 0.03, 1e-8]}), "--output_dir", "out"])
    scores = json.loads(Path("out/scores.json").read_text())
    poor, good, _ = (point["validation_macro_f1"] for point in scores["grid"])
    assert scores["validation"]["macro_f1"] == good > poor
    assert slang_models.pipeline("out").tokenizer.featurizer.prepare(["mera घर zorboota"]) == ["house rude word"]


def test_the_papers_tables(flags, capsys, monkeypatch):
    monkeypatch.setattr(classifier, "reduce_input_embeddings", lambda _, words, size: torch.randn(len(words), size))
    hinglish_tables.main([*flags(**PAPER, training={"num_train_epochs": 1}), "--seeds", "1"])
    output = capsys.readouterr().out
    assert [
        output.count(f"| {row} |") for row in ("TF-IDF", "glove", "word2vec, with transfer", "pretrained, HOT alone")
    ] == [3, 1, 2, 2]


def test_thresholds_and_the_area_under_the_curve():
    labels = ["benign", "abusive"]
    results = [{"label": labels[harm >= 0.5], "harm": harm, "spans": []} for harm in (0.2, 0.75, 0.75, 0.4)]
    scores = score_posts(results, [{"label": labels[label]} for label in (0, 0, 1, 1)], labels)
    expected = {"precision": 2 / 3, "recall": 1, "false_alarms": 0.5, "feed_precision": 0.03 / (0.03 + 0.97 / 2)}
    assert scores["thresholds"]["0.3"] == pytest.approx(expected)
    assert (scores["flagged"]["recall"], scores["auc"], scores["recall_at_few_false_alarms"]) == (0.5, 2.5 / 4, 0)


@pytest.mark.parametrize("name", ["paper", "pooled"])
def test_shipped_recipes_are_valid(name):
    recipe = ClassifierRecipe.read(Path(__file__).parents[2] / f"examples/recipes/classifiers/{name}.yaml")
    for _, candidate in recipe.candidates():
        assert set(candidate.corpora()) <= builder_class("hinglish").sources.keys()
        assert candidate.training.keys() <= Arguments.__dataclass_fields__.keys()
        model = HinglishLstmForSequenceClassification(candidate.model_config())
        assert model(**HinglishTokenizer.from_vocabulary([])("kal", return_tensors="pt")).logits.shape == (1, 3)
