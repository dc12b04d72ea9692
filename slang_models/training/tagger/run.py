"""Trains a tagger: a new one from a recipe, or a trained one on a user's rows."""

import json
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase, TrainingArguments, set_seed

from ...checkpoints import TAGGING, resolve
from ...corpora import load_rows
from ...data_builders.files import SourceFiles
from ...evaluation.mistakes import score_splits
from ...evaluation.recent import score_recent
from ...glossary.matching import bundled_terms
from ...inference.pretrained import featurizer_of, load_config, load_for_texts, load_model, load_tokenizer, runner_of
from ...modeling.configuration import TaggerConfig, set_labels
from ...modeling.featurizers import FEATURIZER_OF_LANGUAGE
from ...modeling.subword_tagger import SubwordTagger
from ...modeling.text.bio import SPAN_TYPES, bio_labels
from ...publishing.cards import describe_scores, inherited_card, stricter_licence
from ...publishing.hub import Destination
from ...spans import Corpus, span_types
from ..label_checks import check_language, check_offsets
from ..own_data import describe_own_data
from ..privacy import shareable, sharing_common_words
from ..saving import complete_run, finished_model
from .adaptation import WORD_VECTOR_BOOST, adapt_tagger
from .distillation import read_teacher_rows
from .lesson import Lesson, plan_lesson
from .plain_words import find_plain_words
from .recipe import RESOURCES, TaggerRecipe
from .trainer import TaggerTrainer
from .transformer import continues, load_transformer, main_language

TAGGER_DEFAULTS = {"load_best_model_at_end": True, "metric_for_best_model": "span_f1"}


class Trained(NamedTuple):
    """`scores` are those of any part that was trained first."""

    model: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase
    scores: dict[str, float]


def fit(
    recipe: TaggerRecipe,
    corpus: Corpus,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    lesson: Lesson | None = None,
) -> Trained:
    set_seed(arguments.seed)
    rows, files, scores = list(corpus["train"]), SourceFiles(data_dir), {}
    if lesson is None and not span_types(rows):
        raise ValueError("No training row has a span, so there is nothing to learn.")
    path = recipe.base_model and resolve(recipe.base_model)
    model: Any
    tokenizer: Any
    if path and lesson and isinstance(load_config(path), TaggerConfig):
        model = load_model(AutoModel, path, dtype="float32")
        tokenizer, examples = adapt_tagger(model, load_tokenizer(path), lesson, arguments.seed)
    else:
        taught = read_teacher_rows(recipe.teacher_labels, files, corpus) if recipe.teacher_labels else []
        if path:
            model, tokenizer = load_transformer(path, rows)
        else:
            config, types = recipe.model_config(), span_types(rows)
            set_labels(config, bio_labels(SPAN_TYPES if set(types) <= set(SPAN_TYPES) else types))
            model, tokenizer, scores = RESOURCES[recipe.language](**recipe.resources).build(
                config, list(map(shareable, rows)), files, arguments
            )
        rehearsal = lesson.rehearsal if lesson else []
        examples = recipe.training_views().examples(
            rows + taught + rehearsal, model, featurizer_of(tokenizer), arguments.seed
        )

    boost = WORD_VECTOR_BOOST if lesson else 1
    trainer = TaggerTrainer(model, tokenizer, arguments, examples, corpus["validation"], word_vector_boost=boost)
    trainer.fit()
    model = finished_model(trainer)
    if recipe.glossary:
        model.set_glossary(bundled_terms(tokenizer.featurizer), recipe.glossary)
    return Trained(model.classifier if isinstance(model, SubwordTagger) else model, tokenizer, scores)


def prepare(
    recipe: TaggerRecipe, corpus: Corpus, arguments: TrainingArguments, *, own: bool, trust_labels: bool
) -> tuple[Corpus, Lesson | None]:
    """Check a user's `own` rows, and limit which of their words are kept. A trained tagger also gets a lesson."""
    config = load_config(resolve(recipe.base_model)) if recipe.base_model else recipe.model_config()
    rows, is_ours = [row for split in corpus.values() for row in split], isinstance(config, TaggerConfig)
    if own:
        find_words = FEATURIZER_OF_LANGUAGE[config.language if is_ours else main_language(rows)]().word_offsets
        if is_ours:
            check_language(rows, config.language)
        check_offsets(rows, find_words)
        if recipe.base_model is None:
            corpus = {**corpus, "train": sharing_common_words(corpus["train"], find_words)}
    if recipe.base_model is None or not (is_ours or (own and continues(config, rows))):
        return corpus, None
    _, model, tokenizer = load_for_texts(recipe.base_model, task=TAGGING, dtype="float32")
    base = runner_of(model if is_ours else model.to(arguments.device), tokenizer)
    lesson = plan_lesson(base, corpus, arguments.seed, trust_labels=trust_labels or not own)
    return lesson.corpus, lesson


def train(
    recipe: TaggerRecipe,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    own_data: Corpus | None = None,
    destination: Destination | None = None,
    *,
    trust_labels: bool = False,
) -> None:
    """Train on `own_data`, or else on the recipe's corpus, and write the checkpoint to `arguments.output_dir`."""
    with arguments.main_process_first():
        corpus = own_data or load_rows(recipe.language, recipe.corpus, data_dir)
    corpus, lesson = prepare(recipe, corpus, arguments, own=own_data is not None, trust_labels=trust_labels)
    card = card_of(recipe, own_data and corpus)
    trained = fit(recipe, corpus, arguments, data_dir, lesson)
    finish(recipe, trained, corpus, card, arguments, data_dir, destination, lesson=lesson, own=own_data is not None)


def card_of(recipe: TaggerRecipe, own_data: Corpus | None = None) -> dict[str, str]:
    """What `make_card` takes, and under `data` the name of the training data."""
    data = f"the `{recipe.corpus}` config of the {recipe.language.title()} corpus"
    data = describe_own_data(own_data) if own_data else data
    card = {} if own_data else {"license": "cc-by-sa-4.0" if recipe.corpus == "social" else "other"} | recipe.card
    if recipe.base_model:
        base = inherited_card(recipe.base_model, data)
        card = base | card | {"license": stricter_licence(base["license"], (base | card)["license"])}
    return card | {"data": data}


def finish(
    recipe: TaggerRecipe,
    trained: Trained,
    corpus: Corpus,
    card: dict[str, str],
    arguments: TrainingArguments,
    data_dir: str | None,
    destination: Destination | None = None,
    *,
    lesson: Lesson | None = None,
    own: bool = False,
) -> None:
    """Save the model, score it, and write its card."""
    if recipe.first_look and not own:
        texts = [row["text"] for row in corpus["train"]]
        trained.model.set_plain_words(find_plain_words(trained.model, trained.tokenizer.featurizer, texts))

    def score() -> dict[str, Any]:
        tagger = runner_of(trained.model, trained.tokenizer)
        scores: dict[str, Any] = trained.scores | score_splits(tagger, corpus, own=own)
        if "recent" in card and recipe.recent and (file := Path(data_dir or "", recipe.recent)).is_file():
            rows = [json.loads(line) for line in file.read_bytes().splitlines()]
            scores["recent"] = score_recent(tagger, rows, corpus["train"])
        return scores | ({"kept": lesson.kept_by(tagger)} if lesson else {})

    describe = partial(describe_scores, data=card["data"], about_recent=card.get("recent", ""))
    complete_run(trained.model, trained.tokenizer, arguments, destination, card=card, score=score, describe=describe)
