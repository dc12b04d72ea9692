"""Train the Hinglish classifier from a recipe: `accelerate launch -m slang_models.train_classifier`.

Any field of `TrainingArguments` can be given as a flag, which overrides the recipe.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import TrainingArguments

from .corpora import load_rows
from .data_builders.files import SourceFiles
from .moderation import AbuseClassificationPipeline
from .moderation_report import describe_moderation, measure_moderation
from .training.classifier import CLASSIFIER_DEFAULTS, Corpora, Vocabulary, calibrate, fit_classifier, with_settings
from .training.classifier_recipe import ClassifierRecipe
from .training.command_line import parse_training_arguments, recipe_parser, reporting, write_scores
from .training.export import export, round_to_half, save_card
from .training.recipe import read_recipe

logger = logging.getLogger(__name__)


def load_corpora(names: Sequence[str], data_dir: str | None) -> Corpora:
    return {name: load_rows("hinglish", name, data_dir) for name in names}


def train(recipe: ClassifierRecipe, arguments: TrainingArguments, data_dir: str | None = None) -> dict[str, Any]:
    """Train at each point of the grid, write the best checkpoint to `arguments.output_dir`, and return its scores."""
    files, folder = SourceFiles(data_dir), Path(arguments.output_dir)
    candidates = list(recipe.candidates())
    if recipe.grid and arguments.resume_from_checkpoint:
        raise ValueError("A grid search can't be resumed from one of its checkpoints.")
    with arguments.main_process_first():
        corpora = load_corpora(recipe.corpora(), data_dir)
    vocabulary = Vocabulary.build(recipe, corpora, files, arguments)

    trials = []
    for number, (point, candidate) in enumerate(candidates):
        settings = {name: value for name, value in candidate.training.items() if f"training.{name}" in point}
        if recipe.grid:
            settings["output_dir"] = str(folder / f"trial-{number}")
        trainer = fit_classifier(candidate, vocabulary, corpora, with_settings(arguments, settings))
        calibrate(trainer, recipe.weights())
        trials.append((trainer.evaluate()["eval_macro_f1"], point, trainer.model))
        logger.info("Validation macro-F1 %.4f %s", trials[-1][0], point or "")
    _, _, model = max(trials, key=lambda trial: trial[0])

    round_to_half(model)
    classifier = AbuseClassificationPipeline(model=model.eval(), tokenizer=vocabulary.tokenizer, device=model.device)
    scores = measure_moderation(
        classifier.probabilities, corpora[recipe.corpus], files if recipe.corpus == "pooled" else None
    )
    if recipe.grid:
        scores["grid"] = [{**point, "validation_macro_f1": macro_f1} for macro_f1, point, _ in trials]
    if trainer.is_world_process_zero():
        export(model, vocabulary.tokenizer, folder)
        results = f"On the test split of the `{recipe.corpus}` corpus.\n\n{describe_moderation(scores)}"
        save_card(model, recipe.card, "text-classification", results, folder)
        write_scores(scores, folder)
    return scores


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(__doc__)
    options, _ = parser.parse_known_args(argv)
    with reporting(parser):
        recipe = read_recipe(ClassifierRecipe, options.recipe) if options.recipe else ClassifierRecipe()
        train(recipe, parse_training_arguments(parser, argv, CLASSIFIER_DEFAULTS | recipe.training), options.data_dir)


if __name__ == "__main__":
    main()
