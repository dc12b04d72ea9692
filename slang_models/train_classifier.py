"""Fine-tune the Hinglish classifier with --train_file, or build one from a --recipe.

Any field of `TrainingArguments` is a flag that overrides the recipe.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from .checkpoints import CLASSIFICATION, CLASSIFIER, check_task, resolve
from .inference.pretrained import load_config, task_of
from .modeling.abuse.configuration_abuse import AbuseSpanConfig
from .modeling.abuse.featurizer import AbuseFeaturizer
from .modeling.abuse.harm import span_labels
from .modeling.text.bio import labels_of
from .reading.labelled import Names, read_post_rows
from .training.abuse import run as marking
from .training.abuse.recipe import AbuseRecipe
from .training.classifier.fitting import CLASSIFIER_DEFAULTS
from .training.classifier.recipe import ClassifierRecipe
from .training.classifier.run import adapt, train
from .training.command_line import parse_training_arguments, recipe_parser, reporting
from .training.label_checks import check_offsets
from .training.own_data import NO_VALIDATION, add_own_data_flags, fine_tuning_settings, read_own_data
from .training.recipe import read_settings


def main(argv: Sequence[str] | None = None) -> None:
    parser = add_own_data_flags(recipe_parser(__doc__))
    options, others = parser.parse_known_args(argv)
    with reporting(parser):
        base_model = options.model_name_or_path or CLASSIFIER
        config = load_config(resolve(base_model))
        check_task(base_model, config.model_type, task_of(config), CLASSIFICATION)
        types = span_labels(config)
        corpus = read_own_data(options, partial(read_post_rows, types=types), Names(labels_of(config)), types)
        if corpus and not options.recipe:
            check_offsets([row for rows in corpus.values() for row in rows], AbuseFeaturizer().word_offsets)
            settings = (
                CLASSIFIER_DEFAULTS | fine_tuning_settings(config) | ({} if corpus["validation"] else NO_VALIDATION)
            )
            adapt(base_model, corpus, *parse_training_arguments(parser, argv, settings))
        elif {"-h", "--help"} & set(others) or (options.recipe and not corpus and not options.model_name_or_path):
            marks_words = read_settings(options.recipe).get("model", {}).get("model_type") == AbuseSpanConfig.model_type
            recipe: Any = (AbuseRecipe if marks_words else ClassifierRecipe).read(options.recipe)
            arguments, destination = parse_training_arguments(parser, argv, CLASSIFIER_DEFAULTS | recipe.training)
            (marking.train if marks_words else train)(recipe, arguments, options.data_dir, destination)
        else:
            raise ValueError("Give either --train_file or --dataset_name, to fine-tune a model, or a --recipe alone.")


if __name__ == "__main__":
    main()
