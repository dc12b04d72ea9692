"""Fine-tune a tagger with --model_name_or_path and --train_file, or build one from a --recipe.

Any field of `TrainingArguments` is a flag that overrides the recipe.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoModel, TrainingArguments, set_seed

from .checkpoints import resolve
from .corpora import load_rows
from .data_builders.files import SourceFiles
from .evaluation.mistakes import score_splits
from .inference.pipelines import pipeline
from .inference.pretrained import load_config, load_model, load_tokenizer
from .inference.tagging import SlangTaggingPipeline, TransformerTaggingPipeline
from .modeling.configuration import SPAN_TYPES, TaggerConfig, VersionedConfig, labels_of, set_labels
from .modeling.english.tokenization_english import EnglishSlangTokenizer
from .modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from .modeling.layers.bio import bio_labels, is_bio
from .modeling.subword_tagger import SubwordTagger
from .publishing.cards import describe_scores, inherited_card, make_card, stricter_licence
from .publishing.hub import Destination
from .reading.labelled import Names, read_span_rows
from .spans import Corpus, span_types
from .training.command_line import parse_training_arguments, recipe_parser, reporting
from .training.label_checks import check_language, check_offsets
from .training.own_data import NO_VALIDATION, add_own_data_flags, read_own_data
from .training.privacy import shareable, sharing_common_words
from .training.recipe import Recipe, from_settings, read_recipe
from .training.saving import finish, finished_model, save_model
from .training.tagger.adaptation import ADAPTATION_DEFAULTS, WORD_VECTOR_BOOST, adapt_tagger
from .training.tagger.distillation import read_teacher_rows
from .training.tagger.english import EnglishResources
from .training.tagger.japanese import JapaneseResources
from .training.tagger.lesson import Lesson, plan_lesson
from .training.tagger.trainer import TaggerTrainer
from .training.tagger.transformer import TRANSFORMER_DEFAULTS, continues, load_transformer, main_language

RESOURCES: dict[str, Any] = {"english": EnglishResources, "japanese": JapaneseResources}
_SPLITTERS: dict[str, Any] = {"en": EnglishSlangTokenizer, "ja": JapaneseSlangTokenizer}
TAGGER_DEFAULTS = {"load_best_model_at_end": True, "metric_for_best_model": "span_f1"}


def check_recipe(recipe: Recipe) -> None:
    """Find its mistakes before any download."""
    if recipe.language not in RESOURCES:
        raise ValueError(f"The recipe's language must be one of {', '.join(RESOURCES)}, not {recipe.language}.")
    recipe.training_views()
    if recipe.base_model is not None:
        if recipe.model or recipe.resources:
            raise ValueError("A recipe with a model or resources builds a new tagger, and can't start from another.")
        return
    from_settings(RESOURCES[recipe.language], recipe.resources, "The recipe's resources")
    if not recipe.language.startswith(recipe.model_config().language):
        raise ValueError(f"{recipe.model['model_type']} is not a model for {recipe.language}.")


def fit(
    recipe: Recipe,
    corpus: Corpus,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    lesson: Lesson | None = None,
) -> tuple[SlangTaggingPipeline, dict[str, float]]:
    """Train the recipe's model. Gives its pipeline, and the scores of any part that was trained first."""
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
        examples = recipe.training_views().examples(rows + taught + rehearsal, model, tokenizer, arguments.seed)

    boost = WORD_VECTOR_BOOST if lesson else 1
    trainer = TaggerTrainer(model, tokenizer, arguments, examples, corpus["validation"], word_vector_boost=boost)
    trainer.fit()
    model = finished_model(trainer)
    if isinstance(model, SubwordTagger):
        parts = {"model": model.classifier, "tokenizer": tokenizer.tokenizer}
        return TransformerTaggingPipeline(**parts, device=arguments.device), scores
    return SlangTaggingPipeline(model=model, tokenizer=tokenizer, device=arguments.device), scores


def prepare(
    recipe: Recipe, corpus: Corpus, arguments: TrainingArguments, *, own: bool, trust_labels: bool
) -> tuple[Corpus, Lesson | None]:
    """Check a user's `own` rows, and limit which of their words are kept. A trained tagger also gets a lesson."""
    config = load_config(resolve(recipe.base_model)) if recipe.base_model else recipe.model_config()
    rows, is_ours = [row for split in corpus.values() for row in split], isinstance(config, TaggerConfig)
    if own:
        find_words = _SPLITTERS[config.language if is_ours else main_language(rows)].from_vocabulary([]).word_offsets
        if is_ours:
            check_language(rows, config.language)
        check_offsets(rows, find_words)
        if recipe.base_model is None:
            corpus = {**corpus, "train": sharing_common_words(corpus["train"], find_words)}
    if recipe.base_model is None or not (is_ours or (own and continues(config, rows))):
        return corpus, None
    base = pipeline(recipe.base_model, device="cpu" if is_ours else arguments.device, dtype="float32")
    lesson = plan_lesson(base, corpus, arguments.seed, trust_labels=trust_labels or not own)
    return lesson.corpus, lesson


def train(
    recipe: Recipe,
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
    tagger, scores = fit(recipe, corpus, arguments, data_dir, lesson)
    if not arguments.should_save:
        return
    save_model(tagger.model, tagger.tokenizer, Path(arguments.output_dir))
    data = f"the `{recipe.corpus}` config of the {recipe.language.title()} corpus"
    data = f"its publisher's own data ({len(corpus['train']):,} training rows)" if own_data else data
    card = {} if own_data else {"license": "cc-by-sa-4.0" if recipe.corpus == "social" else "other"} | recipe.card
    if recipe.base_model:
        base = inherited_card(recipe.base_model, data)
        card = base | card | {"license": stricter_licence(base["license"], (base | card)["license"])}
    scores |= score_splits(tagger, corpus, own=own_data is not None)
    scores |= {"kept": lesson.kept_by(tagger)} if lesson else {}
    made = make_card(tagger.model.config, card, "token-classification", describe_scores(scores, data))
    finish(made, scores, Path(arguments.output_dir), destination)


def tagger_parser(description: str | None) -> ArgumentParser:
    parser = recipe_parser(description)
    parser.add_argument("--elmo", help="for a Japanese tagger, the language model, instead of the recipe's")
    parser.add_argument("--teacher_labels", help="for distillation, what label_text.py wrote, instead of the recipe's")
    return parser


def recipe_from_options(options: Namespace) -> Recipe:
    recipe = read_recipe(Recipe, options.recipe) if options.recipe else Recipe()
    if options.elmo:
        recipe.resources["elmo"] = options.elmo
    recipe.teacher_labels = options.teacher_labels or recipe.teacher_labels
    return recipe


def _start(recipe: Recipe) -> tuple[dict[str, Any], Sequence[str]]:
    """The training defaults, and the span types that are known, for the model that the recipe starts from."""
    if recipe.base_model is None:
        return {}, SPAN_TYPES
    config = load_config(resolve(recipe.base_model))
    if isinstance(config, VersionedConfig) and not isinstance(config, TaggerConfig):
        raise ValueError(f"{recipe.base_model} is not a tagger. For the Hinglish model, use train_classifier.")
    if getattr(config, "language", None) == "ja":
        recipe.language = "japanese"
    labels = labels_of(config)
    known = [label[2:] for label in labels if label != "O"] if is_bio(labels) else SPAN_TYPES
    return ADAPTATION_DEFAULTS[config.language] if isinstance(config, TaggerConfig) else TRANSFORMER_DEFAULTS, known


def main(argv: Sequence[str] | None = None) -> None:
    parser = add_own_data_flags(tagger_parser(__doc__))
    options, others = parser.parse_known_args(argv)
    with reporting(parser):
        recipe = recipe_from_options(options)
        recipe.base_model = options.model_name_or_path or recipe.base_model
        if not (options.recipe or recipe.base_model or {"-h", "--help"} & set(others)):
            raise ValueError("Give --model_name_or_path, or a --recipe.")
        defaults, known_types = _start(recipe)
        own_data = read_own_data(options, read_span_rows, Names(known_types))
        if defaults in ADAPTATION_DEFAULTS.values() and not (own_data or options.recipe):
            raise ValueError(f"Give --train_file or --dataset_name, for {recipe.base_model} to learn from.")
        settings = TAGGER_DEFAULTS | defaults | recipe.training
        # With no span to find, F1 can't tell one epoch from another.
        settings |= NO_VALIDATION if own_data and not span_types(own_data["validation"]) else {}
        arguments, destination = parse_training_arguments(parser, argv, settings)
        check_recipe(recipe)
        train(recipe, arguments, options.data_dir, own_data, destination, trust_labels=options.trust_labels)


if __name__ == "__main__":
    main()
