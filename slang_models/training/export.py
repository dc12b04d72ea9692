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

from ..publishing.hub import Destination
from ..publishing.models import push_model

logger = logging.getLogger(__name__)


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


def finish(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    card: ModelCard,
    scores: Mapping[str, Any],
    folder: Path,
    destination: Destination | None,
) -> None:
    """Write the checkpoint, its card and its scores, and publish them if there is a `destination`."""
    staging = folder / "unfinished"
    export(model, tokenizer, staging)
    card.save(staging / "README.md")
    (staging / "scores.json").write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    # A folder with no config.json is not taken for a model.
    for file in sorted(staging.iterdir(), key=lambda file: file.name == "config.json"):
        file.replace(folder / file.name)
    staging.rmdir()
    logger.info("Saved the model in %s", folder)
    if destination is not None:
        logger.info("Published it at %s", push_model(folder, destination))
