"""The network's two forms agree, and the graph is never stale."""

import json
import pickle
import shutil
from functools import cache, partial
from pathlib import Path
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel

import slang_models
from slang_models.checkpoints import bundled_names
from slang_models.cli import main
from slang_models.inference.graph_models import GraphModel
from slang_models.inference.pretrained import load_for_texts, runner_of
from tiny import JAPANESE_TEXTS, TEXTS, TINY_TAGGERS, randomise, tiny_abuse, tiny_english, tiny_hinglish, tiny_japanese

VARIANTS = TINY_TAGGERS | {
    "english-plain": partial(tiny_english, features=["unigram"], feature_boosting=False, projection_size=None),
    "japanese-plain": partial(tiny_japanese, features=[], level="word"),
    "abuse": tiny_abuse,
    "hinglish": tiny_hinglish,
    "hinglish-paper": partial(tiny_hinglish, pooling="last", num_subwords=0),
}
WORDS = [*" ".join(TEXTS + JAPANESE_TEXTS).split(), "lmao", "tbh,", "ワロタ", "kamina", "x" * 19, "😀", "\n"]
# Words are drawn at random. In a text that repeats itself two paths can tie, and rounding then picks one.
TEXT = st.builds(
    lambda seed, length: " ".join(Random(seed).choices(WORDS, k=length)),
    st.integers(0, 2**16),
    st.integers(0, 14) | st.integers(0, 250),
)
BATCH = st.lists(TEXT, min_size=1, max_size=9)
SOME = [*TEXTS, *JAPANESE_TEXTS, "", " ".join(TEXTS * 9)]
RELEASED = [folder for folder in sorted(Path(__file__).parents[1].glob("checkpoints/*/*")) if folder.name != "elmo"]


def results(runner, texts, **options):
    return (getattr(runner, "detect", None) or runner.moderate)(texts, **options)


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(approximately, value))
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def exported(folder, model, tokenizer):
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    assert main(["export", str(folder)]) == 0
    return folder


def in_onnx(name):
    runner = slang_models.load(name)
    assert isinstance(runner.model, GraphModel)
    return runner


def in_torch(name):
    return runner_of(*load_for_texts(name, task=None)[1:])


@pytest.fixture(scope="module")
def both_forms(tmp_path_factory):
    @cache
    def make(name):
        torch.manual_seed(0)
        folder = exported(tmp_path_factory.mktemp(name), *VARIANTS[name]()) if name in VARIANTS else name
        return in_onnx(folder), in_torch(folder)

    return make


@pytest.mark.parametrize("name", [*VARIANTS, *bundled_names()])
@given(texts=BATCH, batch_size=st.sampled_from([None, 1, 2, 3]))
def test_both_forms_agree_at_any_shape(both_forms, name, texts, batch_size):
    graph, reference = both_forms(name)
    assert results(graph, texts, batch_size=batch_size) == approximately(results(reference, texts))


@pytest.mark.parametrize("name", VARIANTS)
def test_weights_that_change_on_disk_are_the_ones_that_run(tmp_path, name):
    model, tokenizer = VARIANTS[name]()
    # Equal weights, and zeros, are what an exporter would merge or fold away.
    for parameter in model.parameters():
        parameter.data.zero_()
    earlier = in_onnx(exported(tmp_path, model, tokenizer))
    before = results(earlier, SOME)
    randomise(model).save_pretrained(tmp_path)
    assert results(in_onnx(tmp_path), SOME) == approximately(results(runner_of(model, tokenizer), SOME)) != before
    assert results(earlier, SOME) == before


def test_weights_and_tables_that_change_in_memory_are_the_ones_that_run():
    tagger = slang_models.pipeline(device="cpu")
    before = tagger.detect("lmao")
    for table in tagger.model.word_lists().values():
        table.fill({})
    assert tagger.detect("lmao")["score"] < before["score"]
    tagger.model.head.crf.start_scores.data[0] += 99
    assert before["has_slang"] and tagger("lmao") == []


def edit_config(folder, **settings):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_bytes()) | settings))


def add_a_type(folder):
    model = AutoModel.from_pretrained(folder)
    model.add_span_types(["BRAND"])
    model.save_pretrained(folder)


def cut_short(folder):
    (folder / "network.onnx").write_bytes((folder / "network.onnx").read_bytes()[:-99])


@pytest.mark.parametrize("change", [partial(edit_config, level="word"), add_a_type, cut_short])
def test_a_graph_that_no_longer_fits_is_passed_over(tmp_path, change, caplog):
    change(exported(tmp_path, *tiny_japanese()))
    tagger = slang_models.load(tmp_path, device="cpu")
    assert not isinstance(tagger.model, GraphModel)
    assert "slang-models export" in caplog.text
    assert main(["export", str(tmp_path)]) == 0
    assert in_onnx(tmp_path).detect(SOME) == approximately(tagger.detect(SOME))


def test_a_new_threshold_or_window_needs_no_new_graph(tmp_path):
    before = in_onnx(exported(tmp_path, *tiny_english())).detect(SOME)
    edit_config(tmp_path, threshold=0.5, window_size=9)
    assert in_onnx(tmp_path).detect(SOME) == approximately(in_torch(tmp_path).detect(SOME)) != before


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_model_that_was_saved_at_half_precision_loads(tmp_path, dtype):
    model, tokenizer = tiny_english()
    exported(tmp_path, model.to(dtype), tokenizer)
    assert in_onnx(tmp_path).detect(SOME) == approximately(runner_of(model.float(), tokenizer).detect(SOME))


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_a_checkpoint_of_an_earlier_release_loads_and_exports(folder, tmp_path):
    """`test_saving` holds the torch form to what that release computed."""
    expected = approximately(results(in_torch(folder), SOME))
    assert results(slang_models.load(folder), SOME) == expected
    assert main(["export", str(shutil.copytree(folder, tmp_path / "copy"))]) == 0
    assert results(in_onnx(tmp_path / "copy"), SOME) == expected


def test_a_model_with_no_network_to_run_is_not_exported(capsys):
    assert main(["export", str(RELEASED[0].with_name("elmo"))]) == 1
    assert "has no graph" in capsys.readouterr().err


@pytest.mark.parametrize("name", [None, *bundled_names()])
def test_a_loaded_model_pickles(name):
    runner = slang_models.load(name)
    assert results(runner, SOME) == results(pickle.loads(pickle.dumps(runner)), SOME)
