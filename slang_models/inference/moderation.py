"""The pipeline of the abuse classifier."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from transformers import TextClassificationPipeline

from .batched_pipeline import Batch, BatchedPipeline, Result

_UNSET: Any = object()


class AbuseClassificationPipeline(BatchedPipeline, TextClassificationPipeline):
    """Answers in the stock pipeline's shapes. Options: `batch_size`, and `top_k`, where None gives every label."""

    def __call__(self, inputs: str | Iterable[str], **options: Any) -> Any:
        options = self._options(options)

        def read(scores: dict[str, float]) -> Result | list[Result]:
            if "top_k" not in options:
                label = max(scores, key=scores.__getitem__)
                best = {"label": label, "score": scores[label]}
                return [best] if isinstance(inputs, str) else best
            ranked = sorted(scores, key=scores.__getitem__, reverse=True)[: options["top_k"]]
            return [{"label": label, "score": scores[label]} for label in ranked]

        return self.run(inputs, lambda batch: list(map(read, self._scores(batch))), options)

    def moderate(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """For each text: `text`, `label`, and `scores` by label."""

        def read(batch: Batch) -> list[Result]:
            return [
                {"text": text, "label": max(scores, key=scores.__getitem__), "scores": scores}
                for text, scores in zip(batch.texts, self._scores(batch), strict=True)
            ]

        return self.run(inputs, read, self._options(options))

    def probabilities(self, texts: list[str]) -> NDArray[np.float32]:
        """(texts, labels), in the order of the config's labels."""
        rows = self.run(texts, self._softmax)
        return np.array(rows, np.float32).reshape(len(texts), self.model.config.num_labels)

    def _sanitize_parameters(self, top_k: int | None = _UNSET) -> tuple[Result, Result, Result]:
        if top_k is _UNSET:
            return {}, {}, {}
        if top_k is not None and top_k < 1:
            raise ValueError(f"top_k must be at least 1, or None for every label, not {top_k}.")
        return {}, {}, {"top_k": top_k}

    def _scores(self, batch: Batch) -> list[dict[str, float]]:
        labels = self.model.config.labels
        return [dict(zip(labels, row, strict=True)) for row in self._softmax(batch)]

    def _softmax(self, batch: Batch) -> list[list[float]]:
        return self.model(**batch.inputs)["logits"].float().softmax(-1).tolist()
