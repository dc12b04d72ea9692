"""Writes a trained model as a checkpoint folder."""

import copy
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import ModelCard
from torch import nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase, Trainer

from ..publishing.cards import describe_kept
from ..publishing.hub import Destination
from ..publishing.models import push_model

logger = logging.getLogger(__name__)
_LEAST_KEPT = 0.9


def finished_model(trainer: Trainer) -> Any:
    """The model as its export will compute: at float32, from weights rounded to half precision."""
    model: nn.Module = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    return model.half().float().eval()


def export(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path) -> None:
    """Store the weights at half precision, with a config that loads them as float32."""
    stored = copy.deepcopy(model).half()
    stored.save_pretrained(folder)
    stored.config.dtype = torch.float32
    stored.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save_model(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path) -> None:
    """This comes before scoring, so that no later failure loses the training."""
    staging = folder / "unfinished"
    export(model, tokenizer, staging)
    # Those of the run that this one went on from.
    for name in ("README.md", "scores.json"):
        (folder / name).unlink(missing_ok=True)
    # A folder with no config.json is not taken for a model.
    for file in sorted(staging.iterdir(), key=lambda file: file.name == "config.json"):
        file.replace(folder / file.name)
    staging.rmdir()
    logger.info("Saved the model in %s", folder)


def finish(card: ModelCard, scores: Mapping[str, Any], folder: Path, destination: Destination | None) -> None:
    """Put the card and the scores beside a saved model, and publish them all if there is a `destination`."""
    card.save(folder / "README.md")
    (folder / "scores.json").write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    if "kept" in scores:
        logger.info(describe_kept(scores["kept"]))
        if scores["kept"] < _LEAST_KEPT:
            logger.warning("That is little. Unless you meant so large a change, check the labels or train for less.")
    if destination is not None:
        logger.info("Published it at %s", push_model(folder, destination))
