"""A recipe: the YAML file that says how to build one checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml

Settings = TypeVar("Settings")


@dataclass
class Recipe:
    """What every kind of recipe has.

    Args:
        model: Fields of the model's config.
        training: Fields of `TrainingArguments`.
        card: `name`, `license` and `text` for the model card.
    """

    model: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls: type[Settings], path: str | Path | None) -> Settings:
        """With no file, the defaults."""
        return from_settings(cls, read_settings(path), str(path))


def read_settings(path: str | Path | None) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(Path(path).read_bytes()) if path else {}
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {error}") from error
    if not isinstance(settings, dict) or not isinstance(settings.get("model", {}), dict):
        raise ValueError(f"{path} has wrong settings: a recipe, and its model, must map names to values.")
    return settings


def from_settings(settings_class: type[Settings], settings: Any, name: str) -> Settings:
    try:
        return settings_class(**settings)
    except TypeError as error:
        raise ValueError(f"{name} has wrong settings: {error}") from error


def build_config(config_class: Any, settings: Mapping[str, Any]) -> Any:
    # A config would keep a misspelt field and ignore it.
    if unknown := settings.keys() - {setting.name for setting in fields(config_class)}:
        raise ValueError(f"The recipe's model has unknown settings: {', '.join(sorted(unknown))}.")
    return config_class(**settings)
