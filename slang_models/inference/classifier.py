"""Sorts posts into benign and harmful ones. `Moderator` builds on it, and gives reasons."""

from collections.abc import Collection, Iterable
from typing import Any, TypedDict, overload

import numpy as np

from ..modeling.hinglish.featurizer import least_benign
from ..modeling.text.bio import labels_of
from ..modeling.text.decoding import softmax
from ..modeling.text.encoded_texts import Floats
from ..modeling.text.featurizer import TextEncoder
from ..modeling.text.models import WindowedModel
from .batching import answer_in_kind, checked_batch_size, checked_threshold
from .results import Moderation, moderations

_NO_SPANS = "needs a model that marks harmful words, as hinglish-abuse-lstm does. This one scores whole posts."


class ModerationOptions(TypedDict, total=False):
    """These can be given when loading, or in a call. The last four need a model that marks words.

    threshold: A post is flagged if its harm is at least this.
    batch_size: The most texts in a batch. By default, a batch is filled up to a number of tokens.
    glossary: Banned terms: a file, a dict or a list. It turns `meanings` on.
    ignore: Allowed terms. One with a capital matches that spelling only.
    kinds: The types of span to keep.
    meanings: If true, each span gets a `meaning`, `term` and `kind`.
    """

    threshold: float
    batch_size: int
    glossary: Any
    ignore: Any
    kinds: list[str]
    meanings: bool


class Classifier:
    def __init__(self, featurizer: TextEncoder, model: WindowedModel, **options: Any) -> None:
        self.featurizer, self.model, self.labels = featurizer, model, labels_of(model.config)
        self.options = self.checked_options(**options)

    @property
    def may_fork(self) -> bool:
        return self.model.may_fork

    def checked_options(self, **options: Any) -> ModerationOptions:
        return self._post_options(**options)

    def _post_options(
        self, threshold: float | None = None, batch_size: int | None = None, **others: Any
    ) -> ModerationOptions:
        if unknown := others.keys() - ModerationOptions.__annotations__.keys():
            raise TypeError(f"{min(unknown)} is none of the options: {', '.join(ModerationOptions.__annotations__)}.")
        if given := [name for name, value in others.items() if value is not None and name != "meanings"]:
            raise ValueError(f"{given[0]} {_NO_SPANS}")
        options: Any = {"threshold": checked_threshold(threshold), "batch_size": checked_batch_size(batch_size)}
        return ModerationOptions(**{name: value for name, value in options.items() if value is not None})

    def options_with(self, of_call: dict[str, Any]) -> ModerationOptions:
        return self.options | self.checked_options(**of_call) if of_call else self.options

    @overload
    def moderate(self, inputs: str, batch_size: int | None = None, **options: Any) -> Moderation: ...
    @overload
    def moderate(self, inputs: Collection[str], batch_size: int | None = None, **options: Any) -> list[Moderation]: ...
    @overload
    def moderate(
        self, inputs: Iterable[str], batch_size: int | None = None, **options: Any
    ) -> Iterable[Moderation]: ...
    def moderate(self, inputs: str | Iterable[str], batch_size: int | None = None, **options: Any) -> Any:
        """A result for a text, a list for a list or column, and a lazy stream for a stream. See `ModerationOptions`."""
        chosen = self.options_with(options if batch_size is None else options | {"batch_size": batch_size})
        return answer_in_kind(inputs, lambda texts: self.moderate_chunk(texts, chosen), self.may_fork)

    def features(self, **options: Any) -> Any:
        """The `datasets.Features` of a result of `moderate` with these options."""
        from .features import moderation_features

        return moderation_features(self.scored_labels(), self.options_with(options))

    def scored_labels(self) -> list[str]:
        return self.labels

    def mask(self, inputs: str | Iterable[str], **options: Any) -> Any:
        raise ValueError(f"mask {_NO_SPANS}")

    def moderate_chunk(self, texts: list[str], options: ModerationOptions) -> list[Moderation]:
        windows = self.model.windows(self.featurizer.encode_texts(texts), options.get("batch_size"))
        logits, labels = np.concatenate(list(self.model.score_windows(windows))), self.labels
        scores = softmax(logits[least_benign(windows, logits)])
        best = scores.argmax(1)
        if "threshold" in options:
            best = (1 + scores[:, 1:].argmax(1)) * (1 - scores[:, 0] >= options["threshold"])
        return moderations(texts, labels, best, scores, 1 - scores[:, 0])

    def probabilities(self, texts: list[str]) -> Floats:
        """(texts, labels), in the order of `labels`."""
        rows = [[result["scores"][label] for label in self.labels] for result in self.moderate(texts)]
        return np.array(rows, np.float32).reshape(-1, len(self.labels))
