import json
import random
from pathlib import Path

import english_tables
import numpy as np
import pytest
import torch
import yaml
from transformers import RobertaConfig, RobertaModel

import slang_models
from slang_models.evaluation.scores import score_tagger
from slang_models.train import main
from slang_models.training.tagger.augmentation import draw_spans
from slang_models.training.tagger.examples import Views, encode_rows
from slang_models.training.tagger.recipe import TaggerRecipe
from slang_models.training.tagger.word_lists import Tally
from slang_models.training.word_vectors import reduce_input_embeddings
from tiny import ENGLISH_SIZES, ROWS, tiny_english

RECIPES = sorted((Path(__file__).parents[2] / "examples/recipes").glob("*.yaml"))


def write_recipe(folder, model_type="slang-bilstm-crf", **changes):
    recipe = {
        "language": "english",
        "corpus": "social",
        "model": {"model_type": model_type, **ENGLISH_SIZES, "dropout": 0.0},
        "resources": {"social_text": True, "pos_epochs": 30},
        "training": {
            "num_train_epochs": 20,
            "learning_rate": 0.05,
            "early_stopping_patience": 0,
            "per_device_train_batch_size": 8,
        },
    }
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe | changes))
    return ["--recipe", str(folder / "recipe.yaml"), "--output_dir", str(folder / "out")]


@pytest.mark.parametrize("model_type", ["slang-bilstm-crf", "slang-bilstm-mlp"])
def test_a_recipe_trains_a_model_whose_scores_are_the_pipelines(data_dir, tmp_path, model_type):
    main([*write_recipe(tmp_path, model_type), "--data_dir", str(data_dir), "--per_device_eval_batch_size", "3"])
    scores = json.loads((tmp_path / "out/scores.json").read_text())
    assert scores["test_span_f1"] > 0.8
    assert scores["test_pos_accuracy"] == 1

    rows = slang_models.load_corpus("english", data_dir=data_dir)["test"]
    results = slang_models.pipeline(tmp_path / "out").detect(rows["text"])
    assert score_tagger([result["spans"] for result in results], rows.to_list())["span_f1"] == scores["test_span_f1"]
    card = (tmp_path / "out/README.md").read_text()
    assert f"{100 * scores['test_span_f1']:.1f} |" in card
    assert str(tmp_path) not in card + (tmp_path / "out/config.json").read_text()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epochs": 3}, "epochs"),
        ({"model": {"model_type": "bert"}}, "model_type"),
        ({"model": {"model_type": "slang-bilstm-crf", "lstm_sise": 3}}, "lstm_sise"),
        ({"training": {"epochs": 3}}, "epochs"),
        ({"resources": {"vectors": "x"}}, "vectors"),
    ],
)
def test_a_wrong_recipe_is_named(tmp_path, capsys, changes, message):
    with pytest.raises(SystemExit, match="1"):
        main(write_recipe(tmp_path, **changes))
    assert message in capsys.readouterr().err


def test_an_output_folder_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/config.json").write_text("mine")
    with pytest.raises(SystemExit, match="1"):
        main(write_recipe(tmp_path))
    assert "not empty" in capsys.readouterr().err


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_shipped_recipes_are_valid(path):
    TaggerRecipe.check(TaggerRecipe.read(path))


def test_a_row_does_not_see_its_own_labels_in_the_word_list():
    model, tokenizer = tiny_english()
    examples = encode_rows([ROWS[0], ROWS[3], ROWS[3]], tokenizer.featurizer, model.config.label2id)
    features = Tally(model, examples).cross_fit(np.random.default_rng(0))
    assert features[4, 0] == 0
    assert features[examples.starts[1] + 1, 0] > 0.5


def test_a_phrase_that_is_slang_only_in_a_row_leaves_no_trace_in_its_features():
    model, tokenizer = tiny_english()
    examples = encode_rows([ROWS[2], {**ROWS[2], "spans": []}], tokenizer.featurizer, model.config.label2id)
    features = Tally(model, examples).cross_fit(np.random.default_rng(0))
    assert not features[1, 3:12].any()
    assert features[examples.starts[1] + 1, 3] > 0.5


def test_word_vectors_keep_the_likeness_of_the_embeddings(tmp_path):
    _, tokenizer = tiny_english()
    sizes = {"hidden_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1, "intermediate_size": 4}
    teacher = RobertaModel(RobertaConfig(vocab_size=len(tokenizer), **sizes))
    embeddings = teacher.get_input_embeddings().weight.data
    embeddings[tokenizer.convert_tokens_to_ids("lol")] = embeddings[tokenizer.convert_tokens_to_ids("lit")]
    for part in (teacher, tokenizer):
        part.save_pretrained(tmp_path)
    vectors = reduce_input_embeddings(str(tmp_path), ["lol", "lit", "lamp", "fun", "cap"], 3)
    torch.testing.assert_close(vectors[0], vectors[1])
    assert vectors.shape == (5, 3)
    assert not torch.allclose(vectors[0], vectors[2])


def test_hidden_forms_are_missing_from_the_word_list():
    model, tokenizer = tiny_english()
    examples = encode_rows([ROWS[1], ROWS[3]] * 3, tokenizer.featurizer, model.config.label2id)
    tally = Tally(model, examples)
    assert tally.cross_fit(np.random.default_rng(0))[:, 0].any()
    assert not tally.cross_fit(np.random.default_rng(0), hidden_share=1)[:, 0].any()


def test_augmented_examples_keep_each_label_on_its_word():
    model, tokenizer = tiny_english()
    rows = [{**row, "source": "written"} for row in ROWS * 10]
    views = Views(count=2, recased_share=0.5, aside_share=0.5, lead_in_share=0.5, repeats={"written": 2})
    examples = views.examples(rows, model, tokenizer.featurizer, 0)
    assert len(examples.lengths) == 160
    assert max((examples.row(index)["labels"] == 1).sum() for index in range(160)) > 2
    pairs = zip(examples.inputs["input_ids"].tolist(), examples.inputs["labels"].tolist(), strict=True)
    tagged = {(tokenizer.convert_ids_to_tokens(word), label) for word, label in pairs if label}
    assert tagged == {("<s>", -100), ("lol", 1), ("lit", 3), ("no", 3), ("cap", 4)}


def test_the_papers_tables_and_figures(data_dir, tmp_path, capsys):
    flags = write_recipe(tmp_path, corpus="paper", resources={"pos_epochs": 1}, training={"max_steps": 2})[:2]
    english_tables.main([*flags, "--data_dir", str(data_dir), "--figures", str(tmp_path)])
    output = capsys.readouterr().out
    assert [output.count(f"| {name}") for name in ("Random guess", "MLP (", "CRF (")] == [2, 14, 14]
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["ablation.png", "pos-shifts.png"]


def test_a_teachers_span_is_kept_by_its_chance():
    rows = [{"text": "lol", "spans": [{"start": 0, "end": 3, "type": "NEW_WORD", "chance": 0.3}]}] * 1000
    assert 250 < sum(len(row["spans"]) for row in draw_spans(rows, random.Random(0))) < 350
    assert not draw_spans(rows, None)[0]["spans"]
