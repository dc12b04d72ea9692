"""Trains throwaway models for an experiment."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from tempfile import TemporaryDirectory
from typing import Any

from transformers import TrainingArguments
from transformers.utils.logging import disable_progress_bar

from slang_models.corpora import load_rows
from slang_models.inference.pretrained import runner_of
from slang_models.inference.tagger import Tagger
from slang_models.spans import Corpus
from slang_models.training.command_line import Arguments, default_arguments, reporting
from slang_models.training.tagger.recipe import TaggerRecipe, recipe_from_options
from slang_models.training.tagger.run import TAGGER_DEFAULTS, fit, prepare

logger = logging.getLogger(__name__)


@contextmanager
def experiment(
    description: str | None, flags: ArgumentParser, argv: Sequence[str] | None, *, seeds: int
) -> Iterator[Namespace]:
    """Read an experiment's command line, and report any bad input in one line."""
    parser = ArgumentParser(description=description, parents=[flags])
    parser.add_argument("--seeds", type=int, default=seeds, help="runs of each model (default: %(default)s)")
    options = parser.parse_args(argv)
    if options.recipe is None or options.seeds < 1:
        parser.error("give --recipe, and at least one seed")
    disable_progress_bar()
    with reporting(parser):
        yield options


@contextmanager
def scratch_arguments(settings: Mapping[str, Any], seed: int) -> Iterator[TrainingArguments]:
    # Trainer prints its log to stdout, where the experiment's results go.
    with TemporaryDirectory() as scratch, redirect_stdout(StringIO()):
        quiet: dict[str, Any] = {"seed": seed, "disable_tqdm": True, "report_to": "none"}
        yield Arguments(scratch, **default_arguments() | dict(settings) | quiet)


def read_tagger_recipe(options: Namespace) -> tuple[TaggerRecipe, Corpus]:
    recipe = recipe_from_options(options)
    recipe.check()
    return recipe, load_rows(recipe.language, recipe.corpus, options.data_dir)


def fit_quietly(recipe: TaggerRecipe, corpus: Corpus, seed: int, data_dir: str | None, name: str) -> Tagger:
    logger.info("Training %s", name)
    with scratch_arguments(TAGGER_DEFAULTS | recipe.training, seed) as arguments:
        corpus, lesson = prepare(recipe, corpus, arguments, own=False, trust_labels=True)
        return runner_of(*fit(recipe, corpus, arguments, data_dir, lesson)[:2])
