"""A recipe: the YAML file that says how to build one checkpoint."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import yaml
from transformers import CONFIG_MAPPING

from ..modeling.configuration import TaggerConfig


@dataclass
class Recipe:
    """
    Args:
        language, corpus: The arguments of `load_corpus`.
        model: `model_type`, and fields of its config.
        training: Fields of `TrainingArguments`.
        resources: How the language's vocabulary, tables and vectors are made.
        views: How many copies of the training rows an epoch has, each with its own folds and changes of case.
        recased_share: The share of rows in a view whose case is changed.
        repeats: How many times a view holds each row of a `source`, where that isn't once.
        card: `name`, `license` and `text` for the model card.
    """

    language: str
    corpus: str
    model: dict[str, Any]
    training: dict[str, Any] = field(default_factory=dict)
    resources: dict[str, Any] = field(default_factory=dict)
    views: int = 1
    recased_share: float = 0.0
    repeats: dict[str, int] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: str | Path) -> "Recipe":
        try:
            return cls(**yaml.safe_load(Path(path).read_bytes()))
        except (TypeError, yaml.YAMLError) as error:
            raise ValueError(f"{path} is not a recipe: {error}") from error

    def model_config(self) -> TaggerConfig:
        settings = dict(self.model)
        model_type = settings.pop("model_type", None)
        if model_type not in CONFIG_MAPPING or not issubclass(config_class := CONFIG_MAPPING[model_type], TaggerConfig):
            raise ValueError(f"The recipe's model_type must be a tagger's, such as slang-bilstm-crf, not {model_type}.")
        # A config would keep a misspelt field and ignore it.
        if unknown := settings.keys() - {setting.name for setting in fields(config_class)}:
            raise ValueError(f"The recipe's model has settings that {model_type} lacks: {', '.join(sorted(unknown))}.")
        return config_class(**settings)
