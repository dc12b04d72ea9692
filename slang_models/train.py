"""Train a tagger from a recipe: `accelerate launch -m slang_models.train --recipe FILE --output_dir FOLDER`.

Any field of `TrainingArguments` can be given as a flag, which overrides the recipe.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import TrainingArguments, set_seed

from .ambiguity import sense_scores
from .corpora import load_rows
from .data_builders.files import SourceFiles
from .spans import Corpus
from .tagging import SlangTaggingPipeline
from .training.command_line import parse_training_arguments, recipe_parser, reporting, write_scores
from .training.english import EnglishResources
from .training.export import export, round_to_half, write_card
from .training.japanese import JapaneseResources
from .training.recipe import Recipe, from_settings, read_recipe
from .training.tagger import TaggerTrainer

RESOURCES: dict[str, Any] = {"english": EnglishResources, "japanese": JapaneseResources}
TAGGER_DEFAULTS = {
    "train_sampling_strategy": "group_by_length",
    "load_best_model_at_end": True,
    "metric_for_best_model": "span_f1",
}


def check_recipe(recipe: Recipe) -> None:
    """Find its mistakes before any download."""
    if recipe.language not in RESOURCES:
        raise ValueError(f"The recipe's language must be one of {', '.join(RESOURCES)}, not {recipe.language}.")
    from_settings(RESOURCES[recipe.language], recipe.resources, "The recipe's resources")
    recipe.training_views()
    if not recipe.language.startswith(recipe.model_config().language):
        raise ValueError(f"{recipe.model['model_type']} is not a model for {recipe.language}.")


def fit(
    recipe: Recipe, corpus: Corpus, arguments: TrainingArguments, data_dir: str | None = None
) -> tuple[TaggerTrainer, dict[str, float]]:
    """Build and train the recipe's model. Gives the trainer, and the scores of any part that was trained first."""
    set_seed(arguments.seed)
    resources = RESOURCES[recipe.language](**recipe.resources)
    model, tokenizer, scores = resources.build(recipe.model_config(), corpus["train"], SourceFiles(data_dir), arguments)
    trainer = TaggerTrainer(
        model,
        tokenizer,
        arguments,
        train_rows=corpus["train"],
        validation_rows=corpus["validation"],
        views=recipe.training_views(),
    )
    trainer.train(resume_from_checkpoint=arguments.resume_from_checkpoint)
    round_to_half(model)
    return trainer, scores


def train(recipe: Recipe, arguments: TrainingArguments, data_dir: str | None = None) -> dict[str, float]:
    """Train, write the checkpoint to `arguments.output_dir`, and return the validation and test scores."""
    check_recipe(recipe)
    with arguments.main_process_first():
        corpus = load_rows(recipe.language, recipe.corpus, data_dir)
    trainer, scores = fit(recipe, corpus, arguments, data_dir)
    tokenizer = trainer.processing_class
    tagger = SlangTaggingPipeline(model=trainer.model.eval(), tokenizer=tokenizer, device=trainer.model.device)
    for split in ("validation", "test"):
        predictions = tagger([row["text"] for row in corpus[split]])
        senses = sense_scores(predictions, corpus[split], corpus["train"], tokenizer.word_offsets)
        scores |= {f"{split}_{name}": value for name, value in senses.items()}
        measured = trainer.evaluate(corpus[split], metric_key_prefix=split)
        scores |= {name: value for name, value in measured.items() if name.endswith(("_precision", "_recall", "_f1"))}
    if trainer.is_world_process_zero():
        folder = Path(arguments.output_dir)
        export(trainer.model, tokenizer, folder)
        write_card(trainer.model, recipe, scores, folder)
        write_scores(scores, folder)
    return scores


def tagger_parser(description: str | None) -> ArgumentParser:
    parser = recipe_parser(description)
    parser.add_argument("--elmo", help="for a Japanese tagger, the language model, instead of the recipe's")
    return parser


def recipe_from_options(options: Namespace) -> Recipe:
    recipe = read_recipe(Recipe, options.recipe) if options.recipe else Recipe("", "", {})
    if options.elmo:
        recipe.resources["elmo"] = options.elmo
    return recipe


def main(argv: Sequence[str] | None = None) -> None:
    parser = tagger_parser(__doc__)
    options, _ = parser.parse_known_args(argv)
    with reporting(parser):
        recipe = recipe_from_options(options)
        train(recipe, parse_training_arguments(parser, argv, TAGGER_DEFAULTS | recipe.training), options.data_dir)


if __name__ == "__main__":
    main()
