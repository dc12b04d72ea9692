"""Trains a small part that a model is built from, such as a POS tagger or word vectors."""

from tempfile import TemporaryDirectory
from typing import Any

from torch import nn
from transformers import TrainingArguments

from .batches import Batches
from .trainer import ReproducibleTrainer

_INHERITED = ("seed", "use_cpu", "disable_tqdm", "dataloader_pin_memory", "bf16", "fp16")


def train_side_model(model: nn.Module, examples: Batches, like: TrainingArguments, **settings: Any) -> None:
    """Train on the device and with the seed of `like`, saving nothing. `settings` are fields of `TrainingArguments`."""
    with TemporaryDirectory() as scratch:
        inherited = {name: getattr(like, name) for name in _INHERITED}
        arguments = TrainingArguments(scratch, save_strategy="no", logging_strategy="no", **inherited, **settings)
        trainer = ReproducibleTrainer(model, arguments, replicated=True, train_dataset=examples)
        trainer.fit()
        trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
