"""Trains a small part that a model is built from, such as a POS tagger or word vectors."""

from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

from torch import nn
from transformers import Trainer, TrainingArguments

_INHERITED = ("seed", "use_cpu", "disable_tqdm", "dataloader_pin_memory")


def train_side_model(
    model: nn.Module, examples: Sequence[Any], collate: Callable[[Any], Any], like: TrainingArguments, **settings: Any
) -> None:
    """Train on the device and with the seed of `like`, saving nothing. `settings` are fields of `TrainingArguments`."""
    with TemporaryDirectory() as scratch:
        inherited = {name: getattr(like, name) for name in _INHERITED}
        arguments = TrainingArguments(scratch, save_strategy="no", logging_strategy="no", **inherited, **settings)
        Trainer(model, arguments, data_collator=collate, train_dataset=examples).train()
