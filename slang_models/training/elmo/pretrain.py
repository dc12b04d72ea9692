"""The two steps before a Japanese tagger: word2vec, then ELMo."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from transformers import set_seed

from ...modeling.japanese.configuration_elmo import SlangElmoConfig
from ...modeling.japanese.featurizer import JapaneseFeaturizer
from ...reports.markdown import markdown_table
from ..command_line import parse_training_arguments, recipe_parser, refuse_to_overwrite, reporting
from ..privacy import only_common_words
from ..recipe import Recipe, build_config, from_settings
from ..saving import complete_run, finished_model
from ..word2vec import train_word2vec
from .plain_text import TextSource, read_sources
from .trainer import ElmoTrainer, build_language_model

_MOST_HELD_OUT = 2000
_CARD_TEXT = (
    "A Japanese ELMo for the slang-models library, to train a tagger on. It gives vectors, not labels. The terms of "
    "the text that it learned from apply to it."
)


@dataclass
class PretrainingRecipe(Recipe):
    """
    Args:
        text: `TextSource` fields for each source. Both steps leave out the same lines, which measure ELMo's perplexity.
        characters, words: The arguments of gensim's `Word2Vec`.
        model: The fields of `SlangElmoConfig`.
    """

    text: list[dict[str, Any]] = field(default_factory=list)
    characters: dict[str, Any] = field(default_factory=dict)
    words: dict[str, Any] = field(default_factory=dict)

    def read_text(self, options: Namespace, *, for_vocabulary: bool = False) -> tuple[list[str], dict[str, list[str]]]:
        """The lines to train on, and the held-out lines of each source.

        Args:
            for_vocabulary: Leaves out the rare words, numbers and addresses of each source that is not public.
        """
        settings = [{"source": name, "public": options.public_text} for name in options.text or ()] or self.text
        if not settings:
            raise ValueError("Name some text, in the recipe or with --text.")
        sources = [from_settings(TextSource, entry, "The recipe's text") for entry in settings]
        texts = read_sources(sources, options.data_dir)
        held_out: dict[str, list[str]] = {}
        for source, lines in zip(sources, texts, strict=True):
            held_out.setdefault(source.name, []).extend(lines[: min(len(lines) // 50 + 1, _MOST_HELD_OUT)])
        unseen = set(chain(*held_out.values()))
        train: list[str] = []
        for source, lines in zip(sources, texts, strict=True):
            kept = [line for line in lines if line not in unseen]
            if for_vocabulary and source.is_private:
                kept = only_common_words(kept, JapaneseFeaturizer().word_offsets)
            train += kept * source.repeats
        if not train:
            raise ValueError("There is too little text: each source's first line is held out.")
        return train, held_out


def _parser(description: str | None) -> ArgumentParser:
    parser = recipe_parser(description)
    parser.add_argument("--text", nargs="+", metavar="SOURCE", help="text files or hub:NAME, instead of the recipe's")
    parser.add_argument("--public_text", action="store_true", help="--text is no secret: keep its rare words too")
    return parser


def embeddings_main(argv: Sequence[str] | None = None) -> None:
    """Train character and word vectors with word2vec."""
    parser = ArgumentParser(description=embeddings_main.__doc__, parents=[_parser(None)])
    parser.add_argument("--output_dir", type=Path, required=True)
    options = parser.parse_args(argv)
    if options.recipe is None:
        parser.error("--recipe is needed")
    with reporting(parser):
        recipe = PretrainingRecipe.read(options.recipe)
        refuse_to_overwrite(options.output_dir)
        lines, _ = recipe.read_text(options, for_vocabulary=True)
        train_word2vec(lines, {"characters": recipe.characters, "words": recipe.words}, options.output_dir)


def elmo_main(argv: Sequence[str] | None = None) -> None:
    """Pre-train ELMo over word2vec's vectors. Any field of TrainingArguments is a flag that overrides the recipe."""
    parser = _parser(elmo_main.__doc__)
    parser.add_argument("--embeddings", type=Path, help="the folder that train_embeddings.py wrote")
    options, _ = parser.parse_known_args(argv)
    with reporting(parser):
        recipe = PretrainingRecipe.read(options.recipe)
        arguments, destination = parse_training_arguments(parser, argv, recipe.training)
        if options.recipe is None or options.embeddings is None:
            raise ValueError("--recipe and --embeddings are needed.")
        set_seed(arguments.seed)
        model, tokenizer = build_language_model(build_config(SlangElmoConfig, recipe.model), options.embeddings)
        with arguments.main_process_first():
            lines, held_out = recipe.read_text(options)
        trainer = ElmoTrainer(model, tokenizer, arguments, train_lines=lines, held_out=held_out)
        trainer.fit()

        def score() -> dict[str, float]:
            measured = trainer.evaluate(metric_key_prefix="held_out")
            return {name: value for name, value in measured.items() if name.endswith("perplexity")}

        complete_run(
            finished_model(trainer),
            tokenizer,
            arguments,
            destination,
            card={"text": _CARD_TEXT} | recipe.card,
            score=score,
            describe=_describe_perplexities,
            scores_together=True,
        )


def _describe_perplexities(scores: Mapping[str, float]) -> str:
    rows = {name.removeprefix("held_out_").replace("_", " "): [f"{value:.1f}"] for name, value in scores.items()}
    return markdown_table(["On held-out lines", "Value"], rows)
