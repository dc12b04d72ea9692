"""Trains the classifier: a new one from a recipe, or a trained one on a user's rows."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import TrainingArguments, set_seed

from ...checkpoints import CLASSIFICATION
from ...corpora import load_rows
from ...data_builders.files import SourceFiles
from ...evaluation.moderation import evaluate_classifier
from ...evaluation.robustness import measure_moderation
from ...inference.pretrained import load_for_texts, runner_of
from ...modeling.abuse.harm import span_labels
from ...publishing.cards import describe_moderation, describe_scores, inherited_card
from ...publishing.hub import Destination
from ...spans import Corpus
from ..abuse.adaptation import adapt_to_posts
from ..own_data import describe_own_data
from ..saving import complete_run, finished_model
from ..trainer import LATEST
from .adaptation import adapt_classifier
from .fitting import Corpora, Vocabulary, calibrate, fit_classifier, train_on, with_settings
from .recipe import ClassifierRecipe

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
    _, _, model = max(trials, key=lambda trial: trial[0])

    def score() -> dict[str, Any]:
        moderate = runner_of(model, vocabulary.tokenizer).moderate
        scores = measure_moderation(moderate, corpora[recipe.corpus], files if recipe.corpus == "pooled" else None)
        grid = [{**point, "validation_macro_f1": macro_f1} for macro_f1, point, _ in trials]
        return scores | ({"grid": grid} if recipe.grid else {})

    describe = partial(describe_moderation, corpus=recipe.corpus)
    complete_run(model, vocabulary.tokenizer, arguments, destination, card=recipe.card, score=score, describe=describe)


def adapt(
    base_model: str, corpus: Corpus, arguments: TrainingArguments, destination: Destination | None = None
) -> None:
    """Fine-tune on rows whose `label` is a name, and write the checkpoint to `arguments.output_dir`."""
    set_seed(arguments.seed)
    _, model, tokenizer = load_for_texts(base_model, task=CLASSIFICATION, dtype="float32")
    card = inherited_card(base_model, data := describe_own_data(corpus))
    names = list(dict.fromkeys(row["label"] for rows in corpus.values() for row in rows))
    teach = adapt_to_posts if span_labels(model.config) else adapt_classifier
    examples, probes = teach(model, tokenizer, corpus["train"], names, arguments.seed)
    validation = [{**row, "label": model.config.label2id[row["label"]]} for row in corpus["validation"]]
    model = finished_model(train_on(model, tokenizer, arguments, examples, validation))

    def score() -> dict[str, Any]:
        classifier, split = runner_of(model, tokenizer), "validation" if validation else "train"
        scores = {f"{split}_{name}": value for name, value in evaluate_classifier(classifier, corpus[split])[0].items()}
        return scores | ({"kept": evaluate_classifier(classifier, probes)[0]["macro_f1"]} if probes else {})

    describe = partial(describe_scores, data=data)
    complete_run(model, tokenizer, arguments, destination, card=card, score=score, describe=describe)
