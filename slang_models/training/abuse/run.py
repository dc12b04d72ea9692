"""Trains a model that marks harmful words, from a recipe."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import Trainer, TrainingArguments, set_seed

from ...corpora import load_rows
from ...data_builders.files import SourceFiles
from ...data_builders.sources.hinglish_lexicons import read_dakshina
from ...evaluation.robustness import Moderate, measure_moderation, score_joined, score_rows, score_sources
from ...glossary.abuse import bundled_abuse_terms
from ...inference.pretrained import runner_of
from ...modeling.abuse.harm import span_labels
from ...modeling.abuse.modeling_abuse import AbuseSpansForSequenceClassification as AbuseModel
from ...modeling.abuse.tokenization_abuse import AbuseTokenizer
from ...publishing.cards import describe_moderation
from ...publishing.hub import Destination
from ...reading.labelled import Names, read_post_rows
from ...reading.streams import Source
from ...spans import Corpus
from ..batches import Examples
from ..classifier.fitting import train_on
from ..saving import complete_run, finished_model
from .examples import Post, as_examples, read_post
from .recipe import CORPUS, AbuseRecipe
from .trainer import AdversarialTrainer
from .views import Viewer
from .vocabulary import Romanisation, build_tokenizer


def train(
    recipe: AbuseRecipe,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    destination: Destination | None = None,
) -> None:
    with arguments.main_process_first():
        corpus = load_rows("hinglish", CORPUS, data_dir)
    romanisations, config = list(read_dakshina(SourceFiles(data_dir), "train")), recipe.model_config()
    tokenizer = build_tokenizer(corpus["train"], romanisations, config.vocab_size)
    config.vocab_size = len(tokenizer)
    set_seed(arguments.seed)
    model = AbuseModel(config)
    for table in (model.words, model.sounds, model.subwords.buckets):
        # A rare word's vector hardly moves, and at the usual size it would stay as noise.
        table.weight.data *= 0.2
    model.glossary.table = bundled_abuse_terms(tokenizer.featurizer).table()
    examples = _examples(recipe, model, tokenizer, corpus, romanisations, arguments.seed)
    trainer_class = partial(AdversarialTrainer, step=recipe.adversarial_step)
    trainer: Trainer = train_on(model, tokenizer, arguments, examples, corpus["validation"], trainer_class)
    for name, bias in recipe.type_biases.items():
        model.output.bias.data[1 + config.span_types.index(name)] += bias
    finish(recipe, finished_model(trainer), tokenizer, corpus, arguments, data_dir, destination)


def _examples(
    recipe: AbuseRecipe,
    model: AbuseModel,
    tokenizer: AbuseTokenizer,
    corpus: Corpus,
    romanisations: Sequence[Romanisation],
    seed: int,
) -> Examples:
    config, featurizer, views = model.config, tokenizer.featurizer, recipe.view_settings()
    posts = [read_post(row, row["label"], featurizer, config.span_types) for row in corpus["train"]]
    listed = bundled_abuse_terms(featurizer).spelt
    terms = [
        Post([*words], [1 + config.span_types.index(sense.kind)] * len(words), config.label2id[label])
        for words, sense in listed.items()
        if sense.use == "always" and (label := span_labels(config).get(sense.kind))
    ]
    ambiguous = {words[0] for words, sense in listed.items() if sense.use == "often" and len(words) == 1}
    viewer = Viewer(views, posts, terms, ambiguous, romanisations, seed)
    sources = [row["source"] for row in corpus["train"]]
    copies = [post for _ in range(views.copies) for post in viewer.copy(posts, sources)]
    return as_examples(copies, featurizer, len(config.span_types))


def measure(recipe: AbuseRecipe, moderate: Moderate, corpus: Corpus, data_dir: str | None) -> dict[str, Any]:
    files, config = SourceFiles(data_dir), recipe.model_config()
    scores = measure_moderation(moderate, corpus, files)
    scores["sources"] = score_sources(moderate, recipe.scored_on, corpus, files)
    if data_dir and recipe.recent and (path := Path(data_dir, recipe.recent)).is_file():
        rows = read_post_rows(Source(str(path)), Names(config.labels), types=span_labels(config))
        scores["recent"] = score_rows(moderate, rows)
        scores["flagged"] |= score_joined(moderate, "recent posts", rows)
    return scores


def finish(
    recipe: AbuseRecipe,
    model: AbuseModel,
    tokenizer: AbuseTokenizer,
    corpus: Corpus,
    arguments: TrainingArguments,
    data_dir: str | None,
    destination: Destination | None = None,
) -> None:
    score = partial(measure, recipe, runner_of(model, tokenizer).moderate, corpus, data_dir)
    describe = partial(describe_moderation, corpus=CORPUS, about_recent=recipe.card.get("recent", ""))
    complete_run(model, tokenizer, arguments, destination, card=recipe.card, score=score, describe=describe)
