"""The config of the model that marks harmful words."""

from dataclasses import field
from typing import Any, ClassVar

from ..configuration import VersionedConfig, set_labels
from ..hinglish.configuration_lstm import LABELS
from ..text.windows import check_window
from .featurizer import SPAN_TYPES
from .matching import CODES_PER_USE


class AbuseSpanConfig(VersionedConfig):
    """
    Args:
        span_types, span_labels: The types of harm, and the label that each gives a post. A post with spans of several
            gets the one that comes last in `id2label`.
        num_subwords: The number of buckets that the character n-grams of a word's sound are hashed into.
        window_size, window_margin: The most words that are read at once, and how many each window shares with the next.
        word_dropout: The share of words that training shows by their n-grams alone.
    """

    model_type = "hinglish-abuse-spans"
    language: ClassVar[str] = "hi"
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["hidden_states", "last_hidden_state", "word_logits"]

    span_types: list[str] = field(default_factory=lambda: list(SPAN_TYPES))
    span_labels: list[str] = field(default_factory=lambda: ["abusive", "hate", "abusive", "abusive"])
    vocab_size: int = 30_000
    num_subwords: int = 40_000
    embedding_size: int = 48
    lstm_size: int = 64
    window_size: int = 64
    window_margin: int = 12
    dropout: float = 0.3
    word_dropout: float = 0.2
    id2label: dict[int, str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        check_window(self.window_size, self.window_margin)
        set_labels(self, self.labels or list(LABELS))
        if not 0 < len(self.span_types) == len(self.span_labels) < CODES_PER_USE:
            raise ValueError(f"A model has 1 to {CODES_PER_USE - 1} span_types, and one of span_labels for each.")
        if not set(self.span_labels) <= set(self.labels[1:]):
            raise ValueError(f"Each of span_labels must be one of {', '.join(self.labels[1:])}.")
        super().__post_init__(**kwargs)

    def follow_labels(self) -> None:
        """Where `num_labels` or `id2label` has replaced the labels, give each type a label and each label a type."""
        if len(labels := self.labels) < 2:
            raise ValueError("This model needs at least 2 labels, the harmless one first.")
        places = {label: min(at, len(labels) - 1) for at, label in enumerate(LABELS)}
        kept = [label if label in labels[1:] else labels[places.get(label) or 1] for label in self.span_labels]
        added = [label for label in labels[1:] if label not in kept]
        self.span_types, self.span_labels = [*self.span_types, *added], kept + added
