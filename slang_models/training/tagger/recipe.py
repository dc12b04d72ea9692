"""The recipe of a tagger."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, field
from typing import Any

from transformers import CONFIG_MAPPING

from ...modeling.configuration import TaggerConfig
from ...modeling.english.featurizer import EnglishFeaturizer
from ...modeling.featurizers import FEATURIZER_OF_TAGGER
from ...modeling.japanese.featurizer import JapaneseFeaturizer
from ...modeling.text.terms import WEIGHT_NAMES
from ..command_line import recipe_parser
from ..recipe import Recipe, build_config, from_settings
from .english import EnglishResources
from .examples import Views
from .japanese import JapaneseResources

RESOURCES: dict[str, Any] = {
    EnglishFeaturizer.language_name: EnglishResources,
    JapaneseFeaturizer.language_name: JapaneseResources,
}


@dataclass
class TaggerRecipe(Recipe):
    """
    Args:
        language, corpus: The arguments of `load_corpus`.
        model: `model_type`, and fields of its config.
        base_model: Instead of `model`, a trained tagger or any Hugging Face encoder to start from.
        teacher_labels: A file from `label_text.py`, whose rows join the training rows.
        resources: How the language's vocabulary, tables and vectors are made.
        views: The fields of `Views`.
        glossary: If given, the trained model gets the bundled glossary, with these as its `glossary_weights`.
        first_look: Whether the trained model gets a table of the corpus's plain words, by which it passes over many
            texts. A model of your own rows gets none, since the table would give their words away.
        recent: A JSONL file of labelled posts, each with a `source`, that the card's `recent` describes. If the data
            folder has it, the card leads with the scores on it.
    """

    language: str = "english"
    corpus: str = "social"
    base_model: str | None = None
    teacher_labels: str | None = None
    resources: dict[str, Any] = field(default_factory=dict)
    views: dict[str, Any] = field(default_factory=dict)
    glossary: dict[str, float] | None = None
    first_look: bool = False
    recent: str | None = None

    def training_views(self) -> Views:
        return from_settings(Views, self.views, "The recipe's views")

    def model_config(self) -> TaggerConfig:
        settings = dict(self.model)
        model_type = settings.pop("model_type", None)
        if model_type not in CONFIG_MAPPING or not issubclass(config_class := CONFIG_MAPPING[model_type], TaggerConfig):
            raise ValueError(f"The recipe's model_type must be a tagger's, such as slang-bilstm-crf, not {model_type}.")
        return build_config(config_class, settings)

    def check(self) -> None:
        """Find its mistakes before any download."""
        if self.language not in RESOURCES:
            raise ValueError(f"The recipe's language must be one of {', '.join(RESOURCES)}, not {self.language}.")
        self.training_views()
        if self.glossary is not None and (self.base_model or set(self.glossary) != set(WEIGHT_NAMES)):
            raise ValueError(f"The recipe's glossary is for a new model, and needs {', '.join(WEIGHT_NAMES)}.")
        if self.first_look and self.glossary is None:
            raise ValueError("The recipe's first_look needs a glossary.")
        if self.base_model is not None:
            if self.model or self.resources:
                raise ValueError(
                    "A recipe with a model or resources builds a new tagger, and can't start from another."
                )
            return
        from_settings(RESOURCES[self.language], self.resources, "The recipe's resources")
        if FEATURIZER_OF_TAGGER[self.model_config().model_type].language_name != self.language:
            raise ValueError(f"{self.model['model_type']} is not a model for {self.language}.")


def tagger_parser(description: str | None) -> ArgumentParser:
    parser = recipe_parser(description)
    parser.add_argument("--elmo", help="for a Japanese tagger, the language model, instead of the recipe's")
    parser.add_argument("--teacher_labels", help="for distillation, what label_text.py wrote, instead of the recipe's")
    return parser


def recipe_from_options(options: Namespace) -> TaggerRecipe:
    recipe = TaggerRecipe.read(options.recipe)
    if options.elmo:
        recipe.resources["elmo"] = options.elmo
    recipe.teacher_labels = options.teacher_labels or recipe.teacher_labels
    return recipe
