"""A recipe: the YAML file that says how to build one checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml
from transformers import CONFIG_MAPPING

from ..modeling.configuration import TaggerConfig
from .tagger.examples import Views

Settings = TypeVar("Settings")


@dataclass
class Recipe:
    """
    Args:
        language, corpus: The arguments of `load_corpus`.
        model: `model_type`, and fields of its config.
        base_model: Instead of `model`, a trained tagger or any Hugging Face encoder to start from.
        teacher_labels: A file from `label_text.py`, whose rows join the training rows.
        training: Fields of `TrainingArguments`.
        resources: How the language's vocabulary, tables and vectors are made.
        views: The fields of `Views`.
        card: `name`, `license` and `text` for the model card.
    """

    language: str = "english"
    corpus: str = "social"
    model: dict[str, Any] = field(default_factory=dict)
    base_model: str | None = None
    teacher_labels: str | None = None
    training: dict[str, Any] = field(default_factory=dict)
    resources: dict[str, Any] = field(default_factory=dict)
    views: dict[str, Any] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)

    def training_views(self) -> Views:
        return from_settings(Views, self.views, "The recipe's views")

    def model_config(self) -> TaggerConfig:
        settings = dict(self.model)
        model_type = settings.pop("model_type", None)
        if model_type not in CONFIG_MAPPING or not issubclass(config_class := CONFIG_MAPPING[model_type], TaggerConfig):
            raise ValueError(f"The recipe's model_type must be a tagger's, such as slang-bilstm-crf, not {model_type}.")
        return build_config(config_class, settings)


def from_settings(settings_class: type[Settings], settings: Any, name: str) -> Settings:
    try:
        return settings_class(**settings)
    except TypeError as error:
        raise ValueError(f"{name} has wrong settings: {error}") from error


def read_recipe(recipe_class: type[Settings], path: str | Path) -> Settings:
    try:
        return from_settings(recipe_class, yaml.safe_load(Path(path).read_bytes()), str(path))
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {error}") from error


def build_config(config_class: Any, settings: Mapping[str, Any]) -> Any:
    # A config would keep a misspelt field and ignore it.
    if unknown := settings.keys() - {setting.name for setting in fields(config_class)}:
        raise ValueError(f"The recipe's model has unknown settings: {', '.join(sorted(unknown))}.")
    return config_class(**settings)
