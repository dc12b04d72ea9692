"""Train a tagger from a recipe: `accelerate launch -m slang_models.train --recipe FILE --output_dir FOLDER`.

Any field of `TrainingArguments` can be given as a flag, which overrides the recipe.
"""

import json
import logging
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import HfArgumentParser, TrainingArguments, set_seed

from .corpora import load_corpus
from .data_builders.files import SourceFiles
from .training.english import EnglishResources
from .training.export import export, round_to_half, write_card
from .training.recipe import Recipe
from .training.tagger import TaggerTrainer

RESOURCES = {"english": EnglishResources}
_DEFAULTS = {
    "learning_rate": 1e-3,
    "per_device_train_batch_size": 32,
    "per_device_eval_batch_size": 128,
    "train_sampling_strategy": "group_by_length",
    "eval_strategy": "epoch",
    "save_strategy": "epoch",
    "save_total_limit": 1,
    "load_best_model_at_end": True,
    "metric_for_best_model": "span_f1",
}


def train(recipe: Recipe, arguments: TrainingArguments, data_dir: str | None = None) -> dict[str, float]:
    """Train, write the checkpoint to `arguments.output_dir`, and return the validation and test scores."""
    folder = Path(arguments.output_dir)
    if folder.exists() and any(folder.iterdir()) and not arguments.resume_from_checkpoint:
        raise ValueError(f"{folder} is not empty. Choose another --output_dir, or pass --resume_from_checkpoint.")
    config = recipe.model_config()
    try:
        resources = RESOURCES[recipe.language](**recipe.resources)
    except (KeyError, TypeError) as error:
        raise ValueError(f"The recipe's language or resources are wrong: {error}") from error
    with arguments.main_process_first():
        corpus = {
            split: rows.to_list()
            for split, rows in load_corpus(recipe.language, recipe.corpus, data_dir=data_dir).items()
        }

    set_seed(arguments.seed)
    model, tokenizer, scores = resources.build(config, corpus["train"], SourceFiles(data_dir), arguments)
    trainer = TaggerTrainer(
        model,
        tokenizer,
        arguments,
        train_rows=corpus["train"],
        validation_rows=corpus["validation"],
        views=recipe.views,
        recased_share=recipe.recased_share,
        repeats=recipe.repeats,
    )
    trainer.train(resume_from_checkpoint=arguments.resume_from_checkpoint)

    round_to_half(model)
    for split in ("validation", "test"):
        measured = trainer.evaluate(corpus[split], metric_key_prefix=split)
        scores |= {name: value for name, value in measured.items() if name.endswith(("_precision", "_recall", "_f1"))}
    if trainer.is_world_process_zero():
        export(model, tokenizer, folder)
        write_card(model, recipe, scores, folder)
        (folder / "scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    return scores


def main(argv: Sequence[str] | None = None) -> None:
    own = ArgumentParser(add_help=False, allow_abbrev=False)
    own.add_argument("--recipe", help="a YAML file, such as examples/recipes/slang-bilstm-crf.yaml")
    own.add_argument("--data_dir", help="a folder with the sources' files, to read instead of downloading them")
    parser = HfArgumentParser(TrainingArguments, parents=[own], description=__doc__, allow_abbrev=False)
    options, _ = own.parse_known_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("slang_models").setLevel(logging.INFO)
    try:
        recipe = Recipe.read(options.recipe) if options.recipe else None
        settings = recipe.training if recipe else {}
        if unknown := settings.keys() - TrainingArguments.__dataclass_fields__.keys():
            raise ValueError(f"The recipe's training has unknown settings: {', '.join(sorted(unknown))}.")
        # Several CPU processes average their gradients only if use_cpu is set.
        on_cpu = not torch.accelerator.is_available()
        parser.set_defaults(**_DEFAULTS | {"use_cpu": on_cpu, "dataloader_pin_memory": not on_cpu} | settings)
        if parser.parse_args(argv).output_dir is None or recipe is None:
            raise ValueError("Both --recipe and --output_dir are needed.")
        arguments, _ = parser.parse_args_into_dataclasses(argv, look_for_args_file=False)
        train(recipe, arguments, options.data_dir)
    except (OSError, ValueError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
