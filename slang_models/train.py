"""Fine-tune a tagger with --model_name_or_path and --train_file, or build one from a --recipe.

Any field of `TrainingArguments` is a flag that overrides the recipe.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer, TrainingArguments, set_seed

from .checkpoints import resolve
from .corpora import load_rows
from .data_builders.files import SourceFiles
from .evaluation import score_splits
from .modeling.configuration import SPAN_TYPES, TaggerConfig, VersionedConfig, labels_of, set_labels
from .modeling.layers.bio import bio_labels, is_bio
from .modeling.subword_tagger import SubwordTagger
from .publishing.cards import describe_scores, inherited_card, make_card
from .publishing.hub import Destination
from .reading.labelled import Names, read_span_rows
from .spans import Corpus, span_types
from .tagging import SlangTaggingPipeline, TransformerTaggingPipeline
from .training.command_line import parse_training_arguments, recipe_parser, reporting
from .training.distillation import read_teacher_rows
from .training.english import EnglishResources
from .training.export import finish, finished_model
from .training.japanese import JapaneseResources
from .training.own_data import NO_VALIDATION, add_own_data_flags, read_own_data
from .training.recipe import Recipe, from_settings, read_recipe
from .training.tagger import TaggerTrainer
from .training.tagger_adaptation import ADAPTATION_DEFAULTS, adapt_tagger
from .training.transformer import TRANSFORMER_DEFAULTS, load_transformer

RESOURCES: dict[str, Any] = {"english": EnglishResources, "japanese": JapaneseResources}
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
    recipe: Recipe, corpus: Corpus, arguments: TrainingArguments, data_dir: str | None = None
) -> tuple[SlangTaggingPipeline, dict[str, float]]:
    """Train the recipe's model. Gives its pipeline, and the scores of any part that was trained first."""
    set_seed(arguments.seed)
    rows, files, scores = list(corpus["train"]), SourceFiles(data_dir), {}
    if not span_types(rows):
        raise ValueError("No training row has a span, so there is nothing to learn.")
    path = recipe.base_model and resolve(recipe.base_model)
    model: Any
    tokenizer: Any
    if path and isinstance(AutoConfig.from_pretrained(path), TaggerConfig):
        model = AutoModel.from_pretrained(path, dtype="float32")
        tokenizer, examples = adapt_tagger(model, AutoTokenizer.from_pretrained(path), rows, arguments.seed)
    else:
        taught = read_teacher_rows(recipe.teacher_labels, files, corpus) if recipe.teacher_labels else []
        if path:
            model, tokenizer = load_transformer(path, rows)
        else:
            config, types = recipe.model_config(), span_types(rows)
            set_labels(config, bio_labels(SPAN_TYPES if set(types) <= set(SPAN_TYPES) else types))
            model, tokenizer, scores = RESOURCES[recipe.language](**recipe.resources).build(
                config, rows, files, arguments
            )
        examples = recipe.training_views().examples(rows + taught, model, tokenizer, arguments.seed)

    trainer = TaggerTrainer(model, tokenizer, arguments, examples, corpus["validation"])
    trainer.fit()
    model = finished_model(trainer)
    if isinstance(model, SubwordTagger):
        parts = {"model": model.classifier, "tokenizer": tokenizer.tokenizer}
        return TransformerTaggingPipeline(**parts, device=arguments.device), scores
    return SlangTaggingPipeline(model=model, tokenizer=tokenizer, device=arguments.device), scores


def train(
    recipe: Recipe,
    arguments: TrainingArguments,
    data_dir: str | None = None,
    own_data: Corpus | None = None,
    destination: Destination | None = None,
) -> None:
    """Train on `own_data`, or else on the recipe's corpus, and write the checkpoint to `arguments.output_dir`."""
    with arguments.main_process_first():
        corpus = own_data or load_rows(recipe.language, recipe.corpus, data_dir)
    tagger, scores = fit(recipe, corpus, arguments, data_dir)
    if arguments.should_save:
        data = f"the `{recipe.corpus}` config of the {recipe.language.title()} corpus"
        data = f"its publisher's own data ({len(corpus['train']):,} training rows)" if own_data else data
        # On our corpus, the licence follows from its sources, whatever the model started from.
        card = {} if own_data else {"license": "cc-by-sa-4.0" if recipe.corpus == "social" else "other"} | recipe.card
        card = inherited_card(recipe.base_model, data) | card if recipe.base_model else card
        scores |= score_splits(tagger, corpus, own=own_data is not None)
        made = make_card(tagger.model.config, card, "token-classification", describe_scores(scores, data))
        finish(tagger.model, tagger.tokenizer, made, scores, Path(arguments.output_dir), destination)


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
    config = AutoConfig.from_pretrained(resolve(recipe.base_model))
    if isinstance(config, VersionedConfig) and not isinstance(config, TaggerConfig):
        raise ValueError(f"{recipe.base_model} is not a tagger. For the Hinglish model, use train_classifier.")
    if getattr(config, "language", None) == "ja":
        recipe.language = "japanese"
    labels = labels_of(config)
    known = [label[2:] for label in labels if label != "O"] if is_bio(labels) else SPAN_TYPES
    return ADAPTATION_DEFAULTS if isinstance(config, TaggerConfig) else TRANSFORMER_DEFAULTS, known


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
        if defaults is ADAPTATION_DEFAULTS and not (own_data or options.recipe):
            raise ValueError(f"Give --train_file or --dataset_name, for {recipe.base_model} to learn from.")
        settings = TAGGER_DEFAULTS | defaults | recipe.training
        settings |= NO_VALIDATION if own_data and not own_data["validation"] else {}
        arguments, destination = parse_training_arguments(parser, argv, settings)
        check_recipe(recipe)
        train(recipe, arguments, options.data_dir, own_data, destination)


if __name__ == "__main__":
    main()
