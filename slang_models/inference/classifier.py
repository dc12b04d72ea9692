"""Sorts posts into benign and harmful ones."""

from collections.abc import Collection, Iterable
from typing import Any, overload

import numpy as np

from ..modeling.hinglish.featurizer import least_benign
from ..modeling.text.bio import labels_of
from ..modeling.text.decoding import softmax
from ..modeling.text.encoded_texts import Floats
from ..modeling.text.featurizer import TextEncoder
from ..modeling.text.models import WindowedModel
from .batching import answer_in_kind, checked_batch_size, chunks
from .results import Moderation


class Classifier:
    """`batch_size`, when loading or calling, is the most texts in a batch."""

    def __init__(self, featurizer: TextEncoder, model: WindowedModel, batch_size: int | None = None) -> None:
        self.featurizer, self.model, self.batch_size = featurizer, model, checked_batch_size(batch_size)
        self.labels = labels_of(model.config)

    @overload
    def moderate(self, inputs: str, batch_size: int | None = None) -> Moderation: ...  # type: ignore[overload-overlap]
    @overload
    def moderate(self, inputs: Collection[str], batch_size: int | None = None) -> list[Moderation]: ...
    @overload
    def moderate(self, inputs: Iterable[str], batch_size: int | None = None) -> Iterable[Moderation]: ...
    def moderate(self, inputs: str | Iterable[str], batch_size: int | None = None) -> Any:
        """A result for a text, a list for a list or column, and a lazy stream for a stream."""
        batch_size = checked_batch_size(batch_size)
        return answer_in_kind(inputs, lambda texts: self.moderate_chunk(texts, batch_size))

    def moderate_chunk(self, texts: list[str], batch_size: int | None = None) -> list[Moderation]:
        probabilities, labels = self._chunk_probabilities(texts, batch_size), self.labels
        return [
            {"text": text, "label": labels[best], "scores": dict(zip(labels, row, strict=True))}
            for text, row, best in zip(texts, probabilities.tolist(), probabilities.argmax(1).tolist(), strict=True)
        ]

    def probabilities(self, texts: list[str]) -> Floats:
        """(texts, labels), in the order of `labels`."""
        return np.concatenate(
            [np.empty((0, len(self.labels)), np.float32), *map(self._chunk_probabilities, chunks(texts))]
        )

    def _chunk_probabilities(self, texts: list[str], batch_size: int | None = None) -> Floats:
        encoded = self.featurizer.encode_texts(texts)
        windows = self.model.windows(encoded, batch_size or self.batch_size)
        logits = np.concatenate(list(self.model.score_windows(windows)))
        return softmax(logits[least_benign(windows, logits)])
