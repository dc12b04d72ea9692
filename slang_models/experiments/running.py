"""Trains throwaway models for an experiment."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from tempfile import TemporaryDirectory

from transformers import TrainingArguments
from transformers.utils.logging import disable_progress_bar

from ..pipelines import SlangTaggingPipeline
from ..train import TAGGER_DEFAULTS, Corpus, check_recipe, fit, load_rows, recipe_from_options, tagger_parser
from ..training.command_line import default_arguments, reporting
from ..training.recipe import Recipe

logger = logging.getLogger(__name__)


@contextmanager
def experiment(
    description: str | None, argv: Sequence[str] | None, *, seeds: int
) -> Iterator[tuple[Recipe, Corpus, Namespace]]:
    """Read an experiment's command line, recipe and corpus, and report any bad input in one line."""
    parser = ArgumentParser(description=description, parents=[tagger_parser(None)])
    parser.add_argument("--seeds", type=int, default=seeds, help="runs of each model (default: %(default)s)")
    options = parser.parse_args(argv)
    if options.recipe is None or options.seeds < 1:
        parser.error("give --recipe, and at least one seed")
    disable_progress_bar()
    with reporting(parser):
        recipe = recipe_from_options(options)
        check_recipe(recipe)
        yield recipe, load_rows(recipe, options.data_dir), options


def fit_quietly(recipe: Recipe, corpus: Corpus, seed: int, data_dir: str | None, name: str) -> SlangTaggingPipeline:
    logger.info("Training %s", name)
    # Trainer prints its log to stdout, where the experiment's results go.
    with TemporaryDirectory() as scratch, redirect_stdout(StringIO()):
        settings = default_arguments() | TAGGER_DEFAULTS | recipe.training | {"seed": seed, "disable_tqdm": True}
        trainer, _ = fit(recipe, corpus, TrainingArguments(scratch, **settings), data_dir)
    return SlangTaggingPipeline(model=trainer.model.eval(), tokenizer=trainer.processing_class)
