"""Fine-tune a tagger with --model_name_or_path and --train_file, or build one from a --recipe.

Any field of `TrainingArguments` is a flag that overrides the recipe.
"""

from collections.abc import Sequence
from typing import Any

from .checkpoints import resolve
from .inference.pretrained import load_config
from .modeling.configuration import TaggerConfig, VersionedConfig
from .modeling.japanese.featurizer import JapaneseFeaturizer
from .modeling.text.bio import SPAN_TYPES, is_bio, labels_of
from .reading.labelled import Names, read_span_rows
from .spans import span_types
from .training.command_line import parse_training_arguments, reporting
from .training.own_data import NO_VALIDATION, add_own_data_flags, fine_tuning_settings, read_own_data
from .training.tagger.recipe import TaggerRecipe, recipe_from_options, tagger_parser
from .training.tagger.run import TAGGER_DEFAULTS, train
from .training.tagger.transformer import TRANSFORMER_DEFAULTS


def _start(recipe: TaggerRecipe, *, has_data: bool) -> tuple[dict[str, Any], Sequence[str]]:
    """The training defaults, and the span types that are known, for the model that the recipe starts from."""
    if recipe.base_model is None:
        return {}, SPAN_TYPES
    config = load_config(resolve(recipe.base_model))
    if isinstance(config, VersionedConfig) and not isinstance(config, TaggerConfig):
        raise ValueError(f"{recipe.base_model} is not a tagger. For the Hinglish model, use train_classifier.")
    if isinstance(config, TaggerConfig) and not has_data:
        raise ValueError(f"Give --train_file or --dataset_name, for {recipe.base_model} to learn from.")
    if getattr(config, "language", None) == JapaneseFeaturizer.language:
        recipe.language = JapaneseFeaturizer.language_name
    labels = labels_of(config)
    known = [label[2:] for label in labels if label != "O"] if is_bio(labels) else SPAN_TYPES
    return fine_tuning_settings(config) if isinstance(config, TaggerConfig) else TRANSFORMER_DEFAULTS, known


def main(argv: Sequence[str] | None = None) -> None:
    parser = add_own_data_flags(tagger_parser(__doc__))
    options, others = parser.parse_known_args(argv)
    with reporting(parser):
        recipe = recipe_from_options(options)
        recipe.base_model = options.model_name_or_path or recipe.base_model
        if not (options.recipe or recipe.base_model or {"-h", "--help"} & set(others)):
            raise ValueError("Give --model_name_or_path, or a --recipe.")
        defaults, known_types = _start(
            recipe, has_data=bool(options.recipe or options.train_file or options.dataset_name)
        )
        own_data = read_own_data(options, read_span_rows, Names(known_types))
        settings = TAGGER_DEFAULTS | defaults | recipe.training
        # With no span to find, F1 can't tell one epoch from another.
        settings |= NO_VALIDATION if own_data and not span_types(own_data["validation"]) else {}
        arguments, destination = parse_training_arguments(parser, argv, settings)
        recipe.check()
        train(recipe, arguments, options.data_dir, own_data, destination, trust_labels=options.trust_labels)


if __name__ == "__main__":
    main()
