"""Opens the parts of a checkpoint in torch, through transformers."""

import os
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer, PreTrainedConfig

from ..checkpoints import CLASSIFICATION, TAGGING, check_task, naming_the_damage, resolve
from ..modeling.base import TextPreTrainedModel
from ..modeling.featurizers import FEATURIZER_OF_MODEL, FEATURIZER_OF_TAGGER
from ..modeling.subword_tagger import SubwordFeaturizer, SubwordTagger
from ..modeling.tagger import TaggerPreTrainedModel
from ..modeling.text.bio import is_bio, labels_of
from ..modeling.text.featurizer import TextEncoder
from ..modeling.tokenization import FeatureTokenizer
from .moderator import classifier_of
from .tagger import Tagger

# OpenMP's threads don't survive a fork, and a child that waits for them hangs. torch's own workers do the same.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def load_config(path: str, **options: Any) -> PreTrainedConfig:
    with naming_the_damage(path):
        return AutoConfig.from_pretrained(path, trust_remote_code=False, **options)


def load_model(auto_class: Any, path: str, *, new_head: bool = False, **options: Any) -> Any:
    """Weights that the checkpoint lacks would be random, so only a model that gets a `new_head` may lack any."""
    with naming_the_damage(path):
        model, report = auto_class.from_pretrained(path, output_loading_info=True, **options)
    if report["missing_keys"] and not new_head:
        raise ValueError(f"The model.safetensors of {path} lacks weights, such as {min(report['missing_keys'])}.")
    return model


def load_tokenizer(path: str, **options: Any) -> Any:
    with naming_the_damage(path):
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=False, **options)
    # Given no files, transformers makes a tokenizer that knows only its special tokens.
    if not tokenizer.init_kwargs.get("split_special_tokens") and len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError(f"{path} has no tokenizer.json.")
    return tokenizer


def task_of(config: PreTrainedConfig) -> str | None:
    if config.model_type in FEATURIZER_OF_MODEL:
        return TAGGING if config.model_type in FEATURIZER_OF_TAGGER else CLASSIFICATION
    return TAGGING if is_bio(labels_of(config)) else None


def load_for_texts(
    model: str | os.PathLike[str], *, task: str | None, dtype: Any = "auto", **where: Any
) -> tuple[str, Any, Any]:
    """The task, model and tokenizer of a tagger or a classifier. `where` says where a Hub id's files are."""
    config = load_config(path := resolve(model), **where)
    network = AutoModel if config.model_type in FEATURIZER_OF_MODEL else AutoModelForTokenClassification
    return (
        check_task(model, config.model_type, task_of(config), task),
        load_model(network, path, config=config, dtype=dtype, **where),
        load_tokenizer(path, config=config, **where),
    )


def checked_device(device: Any) -> torch.device:
    """By default, a CUDA GPU or else the CPU: the models have never run on the others that transformers would pick."""
    try:
        return torch.empty(
            0, device=("cuda" if torch.cuda.is_available() else "cpu") if device is None else device
        ).device
    except (RuntimeError, AssertionError) as error:
        raise ValueError(f"The device {device} is not available: {error}") from error


def featurizer_of(tokenizer: Any) -> TextEncoder:
    return tokenizer.featurizer if isinstance(tokenizer, FeatureTokenizer) else SubwordFeaturizer(tokenizer)


def runner_of(model: Any, tokenizer: Any, **options: Any) -> Any:
    """The `Tagger` or `Classifier` that runs a model in torch, with whatever weights it has at each call."""
    if not isinstance(model, TextPreTrainedModel):
        return Tagger(featurizer_of(tokenizer), SubwordTagger(model, tokenizer).eval(), **options)
    runner_class: Any = Tagger if isinstance(model, TaggerPreTrainedModel) else classifier_of
    return runner_class(featurizer_of(tokenizer), model, **options)
