"""Fine-tune the Hinglish classifier with --train_file, or build one from a --recipe.

Any field of `TrainingArguments` is a flag that overrides the recipe.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

from transformers import TrainingArguments, set_seed

from .checkpoints import CLASSIFIER, resolve
from .corpora import load_rows
from .data_builders.files import SourceFiles
from .evaluation.mistakes import evaluate_classifier
from .evaluation.robustness import describe_moderation, measure_moderation
from .inference.moderation import AbuseClassificationPipeline
from .inference.pipelines import pipeline
from .inference.pretrained import load_config
from .modeling.configuration import labels_of
from .publishing.cards import describe_scores, inherited_card, make_card
from .publishing.hub import Destination
from .reading.labelled import Names, read_label_rows
from .spans import Corpus
from .training.classifier.adaptation import ADAPTATION_DEFAULTS, adapt_classifier
from .training.classifier.fitting import (
    CLASSIFIER_DEFAULTS,
    Corpora,
    Vocabulary,
    calibrate,
    fit_classifier,
    train_on,
    with_settings,
)
from .training.classifier.recipe import ClassifierRecipe
from .training.command_line import parse_training_arguments, recipe_parser, reporting
from .training.own_data import NO_VALIDATION, add_own_data_flags, read_own_data
from .training.recipe import read_recipe
from .training.saving import finish, finished_model, save_model
from .training.trainer import LATEST

_TASK = "text-classification"
logger = logging.getLogger(__name__)


def load_corpora(names: Sequence[str], data_dir: str | None) -> Corpora:
    return {name: load_rows("hinglish", name, data_dir) for name in names}


def train(
    recipe: ClassifierRecipe,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    destination: Destination | None = None,
) -> None:
    """Train at each point of the grid, and write the best checkpoint to `arguments.output_dir`."""
    files, folder = SourceFiles(data_dir), Path(arguments.output_dir)
    candidates = list(recipe.candidates())
    if recipe.grid and arguments.resume_from_checkpoint not in (None, LATEST):
        raise ValueError(f"A grid search has many runs. Resume it with --resume_from_checkpoint {LATEST}.")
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
        trials.append((trainer.evaluate()["eval_macro_f1"], point, finished_model(trainer)))
        logger.info("Validation macro-F1 %.4f %s", trials[-1][0], point or "")
    if not arguments.should_save:
        return

    _, _, model = max(trials, key=lambda trial: trial[0])
    save_model(model, vocabulary.tokenizer, folder)
    classifier = AbuseClassificationPipeline(model=model, tokenizer=vocabulary.tokenizer, device=model.device)
    scores = measure_moderation(
        classifier.probabilities, corpora[recipe.corpus], files if recipe.corpus == "pooled" else None
    )
    if recipe.grid:
        scores["grid"] = [{**point, "validation_macro_f1": macro_f1} for macro_f1, point, _ in trials]
    results = f"On the test split of the `{recipe.corpus}` corpus.\n\n{describe_moderation(scores)}"
    finish(make_card(model.config, recipe.card, _TASK, results), scores, folder, destination)


def adapt(
    base_model: str, corpus: Corpus, arguments: TrainingArguments, destination: Destination | None = None
) -> None:
    """Fine-tune on rows whose `label` is a name, and write the checkpoint to `arguments.output_dir`."""
    set_seed(arguments.seed)
    base = pipeline(base_model, task=_TASK, device="cpu", dtype="float32")
    names = list(dict.fromkeys(row["label"] for rows in corpus.values() for row in rows))
    examples, probes = adapt_classifier(base.model, base.tokenizer, corpus["train"], names, arguments.seed)
    validation = [{**row, "label": base.model.config.label2id[row["label"]]} for row in corpus["validation"]]
    model = finished_model(train_on(base.model, base.tokenizer, arguments, examples, validation))
    if not arguments.should_save:
        return
    save_model(model, base.tokenizer, Path(arguments.output_dir))
    split = "validation" if validation else "train"
    data = f"its publisher's own data ({len(corpus['train']):,} training rows)"
    classifier = AbuseClassificationPipeline(model=model, tokenizer=base.tokenizer, device=model.device)
    scores = {f"{split}_{name}": value for name, value in evaluate_classifier(classifier, corpus[split])[0].items()}
    scores |= {"kept": evaluate_classifier(classifier, probes)[0]["macro_f1"]} if probes else {}
    card = make_card(model.config, inherited_card(base_model, data), _TASK, describe_scores(scores, data))
    finish(card, scores, Path(arguments.output_dir), destination)


def main(argv: Sequence[str] | None = None) -> None:
    parser = add_own_data_flags(recipe_parser(__doc__))
    options, others = parser.parse_known_args(argv)
    with reporting(parser):
        base_model = options.model_name_or_path or CLASSIFIER
        corpus = read_own_data(options, read_label_rows, Names(labels_of(load_config(resolve(base_model)))))
        if corpus and not options.recipe:
            settings = CLASSIFIER_DEFAULTS | ADAPTATION_DEFAULTS | ({} if corpus["validation"] else NO_VALIDATION)
            adapt(base_model, corpus, *parse_training_arguments(parser, argv, settings))
        elif {"-h", "--help"} & set(others) or (options.recipe and not corpus and not options.model_name_or_path):
            recipe = read_recipe(ClassifierRecipe, options.recipe) if options.recipe else ClassifierRecipe()
            arguments, destination = parse_training_arguments(parser, argv, CLASSIFIER_DEFAULTS | recipe.training)
            train(recipe, arguments, options.data_dir, destination)
        else:
            raise ValueError("Give either --train_file or --dataset_name, to fine-tune a model, or a --recipe alone.")


if __name__ == "__main__":
    main()
