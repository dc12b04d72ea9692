import os

# Set before any Hugging Face import: the tests must pass without a network.
os.environ["HF_HUB_OFFLINE"] = "1"

import datasets
import pytest
import torch
import transformers
from hypothesis import settings

import slang_models
from fake_sources import write_sources
from slang_models.data_builders import files, own_labels
from tiny import TINY_TAGGERS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def english():
    return slang_models.pipeline("slang-bilstm-crf", device="cpu")


@pytest.fixture(scope="session")
def stock_english():
    path = slang_models.checkpoint("slang-bilstm-crf")
    return transformers.pipeline("token-classification", path, aggregation_strategy="simple", device="cpu")


@pytest.fixture(params=["ours", "stock"])
def either_english(request, english, stock_english):
    return english if request.param == "ours" else stock_english


@pytest.fixture(scope="session")
def japanese():
    return slang_models.pipeline("slang-ja-elmo-crf", device="cpu")


@pytest.fixture(scope="session")
def stock_japanese():
    path = slang_models.checkpoint("slang-ja-elmo-crf")
    return transformers.pipeline("token-classification", path, aggregation_strategy="simple", device="cpu")


@pytest.fixture(params=["ours", "stock"])
def either_japanese(request, japanese, stock_japanese):
    return japanese if request.param == "ours" else stock_japanese


@pytest.fixture(params=TINY_TAGGERS)
def tiny(request):
    """A tagger of each type with random weights, and its tokenizer."""
    torch.manual_seed(0)
    return TINY_TAGGERS[request.param]()


@pytest.fixture
def data_dir(tmp_path, monkeypatch):
    """A folder of made-up sources, which the builders take for the pinned ones."""
    write_sources(tmp_path)
    monkeypatch.setattr(files, "MANIFEST", tmp_path / "manifest.tsv")
    monkeypatch.setattr(own_labels, "LABELS", tmp_path / "labels")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "DOWNLOADED_DATASETS_PATH", tmp_path / "cache/downloads")
    return tmp_path / "data"
