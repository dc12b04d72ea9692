"""The command line that the training scripts share: a recipe, and flags that override it."""

import atexit
import gc
import logging
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from transformers import HfArgumentParser, TrainingArguments

from ..publishing.hub import Destination
from ..reports.plain_text import one_line
from .trainer import LATEST

_DEFAULTS = {
    "learning_rate": 1e-3,
    "per_device_train_batch_size": 32,
    "per_device_eval_batch_size": 128,
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "save_total_limit": 2,
    "logging_steps": 100,
    "report_to": "tensorboard",
    "restore_callback_states_from_checkpoint": True,
    # Count tables are large, and never change in training.
    "ddp_broadcast_buffers": False,
}


@dataclass
class Arguments(TrainingArguments):
    early_stopping_patience: int = field(
        default=3,
        metadata={"help": "With load_best_model_at_end, stop after this many evaluations with no gain; 0: never."},
    )
    public: bool = field(
        default=False, metadata={"help": "With push_to_hub, needed to make, or to write to, a public repository."}
    )


def recipe_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description, add_help=False, allow_abbrev=False)
    parser.add_argument("--recipe", help="a YAML file, such as those in examples/recipes")
    parser.add_argument("--data_dir", help="a folder with the sources' files, to read instead of downloading them")
    return parser


def default_arguments() -> dict[str, Any]:
    # Several CPU processes average their gradients only if use_cpu is set.
    on_cpu = not torch.cuda.is_available()
    return _DEFAULTS | {"use_cpu": on_cpu, "dataloader_pin_memory": not on_cpu}


def parse_training_arguments(
    own: ArgumentParser, argv: Sequence[str] | None, settings: Mapping[str, Any]
) -> tuple[Arguments, Destination | None]:
    """`settings` are the recipe's, and flags override them. Also gives where to publish, if that was asked for."""
    if unknown := settings.keys() - Arguments.__dataclass_fields__.keys():
        raise ValueError(f"The recipe's training has unknown settings: {', '.join(sorted(unknown))}.")
    parser = HfArgumentParser(Arguments, parents=[own], description=own.description, allow_abbrev=False)
    parser.set_defaults(**default_arguments() | dict(settings))
    options = parser.parse_args(argv)
    if options.output_dir is None:
        raise ValueError("--output_dir is needed.")
    folder = Path(options.output_dir)
    if not options.resume_from_checkpoint or (any(folder.glob("*.*")) and not any(folder.rglob("checkpoint-*"))):
        refuse_to_overwrite(folder)
    arguments = parser.parse_args_into_dataclasses(argv, look_for_args_file=False)[0]
    if arguments.world_size > 1:
        atexit.register(_leave_process_group)
    destination = None
    if arguments.push_to_hub:
        repo_id = arguments.hub_model_id or folder.resolve().name
        private = not arguments.public and arguments.hub_private_repo is not False
        destination = Destination(repo_id, private, arguments.hub_revision, arguments.hub_token)
        destination.check()
    # Trainer's own upload would include a pickle with local paths, and it would save the token in that pickle.
    arguments.push_to_hub, arguments.hub_token = False, None
    return arguments, destination


def _leave_process_group() -> None:
    """A group's threads can abort a process that has done its work, if they outlive the interpreter."""
    if torch.distributed.is_initialized():
        gc.collect()
        torch.distributed.destroy_process_group()


def refuse_to_overwrite(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        resume = f", or go on with --resume_from_checkpoint {LATEST}" if any(folder.rglob("checkpoint-*")) else ""
        raise ValueError(f"{folder} is not empty. Choose another --output_dir{resume}.")


@contextmanager
def reporting(parser: ArgumentParser) -> Iterator[None]:
    """Show progress, and turn a bad input into a message and exit status 1."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("slang_models").setLevel(logging.INFO)
    try:
        yield
    except (OSError, ValueError) as error:
        parser.exit(1, f"error: {one_line(error)}\n")
