"""The command line that the training scripts share: a recipe, and flags that override it."""

import json
import logging
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import HfArgumentParser, TrainingArguments

_DEFAULTS = {
    "learning_rate": 1e-3,
    "per_device_train_batch_size": 32,
    "per_device_eval_batch_size": 128,
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "save_total_limit": 1,
}


def recipe_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description, add_help=False, allow_abbrev=False)
    parser.add_argument("--recipe", help="a YAML file, such as those in examples/recipes")
    parser.add_argument("--data_dir", help="a folder with the sources' files, to read instead of downloading them")
    return parser


def default_arguments() -> dict[str, Any]:
    # Several CPU processes average their gradients only if use_cpu is set.
    on_cpu = not torch.accelerator.is_available()
    return _DEFAULTS | {"use_cpu": on_cpu, "dataloader_pin_memory": not on_cpu}


def parse_training_arguments(
    own: ArgumentParser, argv: Sequence[str] | None, settings: Mapping[str, Any]
) -> TrainingArguments:
    """`settings` are the recipe's, and flags override them."""
    if unknown := settings.keys() - TrainingArguments.__dataclass_fields__.keys():
        raise ValueError(f"The recipe's training has unknown settings: {', '.join(sorted(unknown))}.")
    parser = HfArgumentParser(TrainingArguments, parents=[own], description=own.description, allow_abbrev=False)
    parser.set_defaults(**default_arguments() | dict(settings))
    options = parser.parse_args(argv)
    if options.recipe is None or options.output_dir is None:
        raise ValueError("Both --recipe and --output_dir are needed.")
    if not options.resume_from_checkpoint:
        refuse_to_overwrite(Path(options.output_dir))
    return parser.parse_args_into_dataclasses(argv, look_for_args_file=False)[0]


def refuse_to_overwrite(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty. Choose another --output_dir.")


def write_scores(scores: Mapping[str, Any], folder: Path) -> None:
    (folder / "scores.json").write_text(json.dumps(scores, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


@contextmanager
def reporting(parser: ArgumentParser) -> Iterator[None]:
    """Show progress, and turn a bad input into one line and exit status 1."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("slang_models").setLevel(logging.INFO)
    try:
        yield
    except (OSError, ValueError) as error:
        parser.exit(1, f"error: {error}\n")
