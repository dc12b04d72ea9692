"""The recipe of a model that marks harmful words."""

from dataclasses import dataclass, field
from typing import Any

from ...data_builders.sources.abuse import ABUSE_READERS
from ...modeling.abuse.configuration_abuse import AbuseSpanConfig
from ..recipe import Recipe, build_config, from_settings
from .views import Views

CORPUS = "open"


@dataclass
class AbuseRecipe(Recipe):
    """
    Args:
        model: `model_type`, and fields of `AbuseSpanConfig`.
        views: Fields of `Views`.
        adversarial_step: How far each post's word vectors are pushed, in training, the way that raises its loss most.
        type_biases: What is added to the trained model's log-odds of each type, which sets what it flags by default.
        scored_on: Sources that people labelled, which the card reports on. They are not trained on.
        recent: A file of labelled posts under the data folder. If it is there, the card leads with the scores on it.
    """

    views: dict[str, Any] = field(default_factory=dict)
    adversarial_step: float = 0.0
    type_biases: dict[str, float] = field(default_factory=dict)
    scored_on: list[str] = field(default_factory=list)
    recent: str | None = None

    def __post_init__(self) -> None:
        for name, known in (("type_biases", self.model_config().span_types), ("scored_on", ABUSE_READERS)):
            if unknown := set(getattr(self, name)) - set(known):
                raise ValueError(f"The recipe's {name} has {min(unknown)}, which is none of {', '.join(known)}.")
        self.view_settings()

    def model_config(self) -> AbuseSpanConfig:
        return build_config(AbuseSpanConfig, {name: own for name, own in self.model.items() if name != "model_type"})

    def view_settings(self) -> Views:
        return from_settings(Views, self.views, "The recipe's views")
