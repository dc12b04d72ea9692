"""The end of every run: save the model, score it, write its card, and publish it."""

import copy
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase, Trainer, TrainingArguments

from ..inference.graph import GRAPH_FILE
from ..publishing.cards import make_card, render
from ..publishing.export import export_graph, has_network_to_export
from ..publishing.hub import Destination
from ..publishing.models import push_model

logger = logging.getLogger(__name__)
_LEAST_KEPT = 0.9


def finished_model(trainer: Trainer) -> Any:
    """The model as its export will compute: at float32, from weights rounded to half precision."""
    model: nn.Module = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    return model.half().float().eval()


def save_at_half_precision(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path) -> None:
    """Store the weights at half precision, with a config that loads them as float32."""
    stored = copy.deepcopy(model).half()
    stored.save_pretrained(folder)
    stored.config.dtype = torch.float32
    stored.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save_model(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path) -> None:
    staging = folder / "unfinished"
    save_at_half_precision(model, tokenizer, staging)
    # Those of the run that this one went on from.
    for name in ("README.md", "scores.json", GRAPH_FILE):
        (folder / name).unlink(missing_ok=True)
    # A folder with no config.json is not taken for a model.
    for file in sorted(staging.iterdir(), key=lambda file: file.name == "config.json"):
        file.replace(folder / file.name)
    staging.rmdir()
    logger.info("Saved the model in %s", folder)
    if has_network_to_export(folder):
        export_graph(folder)


def complete_run(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    arguments: TrainingArguments,
    destination: Destination | None,
    *,
    card: Mapping[str, str],
    score: Callable[[], dict[str, Any]],
    describe: Callable[[dict[str, Any]], str],
    scores_together: bool = False,
) -> None:
    """Saving comes first, so that no later failure loses the training.

    Args:
        card: What `make_card` takes.
        score, describe: Give the trained model's scores, and turn those into the card's results.
        scores_together: Whether every process takes part in `score`. Otherwise only the one that saves does.
    """
    folder = Path(arguments.output_dir)
    if arguments.should_save:
        save_model(model, tokenizer, folder)
    scores = score() if arguments.should_save or scores_together else {}
    if not arguments.should_save:
        return
    make_card(model.config, type(model).__name__, card, describe(scores)).save(folder / "README.md")
    (folder / "scores.json").write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    if "kept" in scores:
        logger.info(render("kept", scores=scores))
        if scores["kept"] < _LEAST_KEPT:
            logger.warning("That is little. Unless you meant so large a change, check the labels or train for less.")
    if destination is not None:
        logger.info("Published it at %s", push_model(folder, destination))
