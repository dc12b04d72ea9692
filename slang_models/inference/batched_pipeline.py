"""What our pipelines do that the stock ones don't: read any number of texts in batches of similar length."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import Pipeline

from ..modeling.text.encoded_texts import EncodedTexts, Offsets
from .batching import batches_by_length, chunks

Result = dict[str, Any]


class Batch(NamedTuple):
    """Texts, the model's inputs for them, and a function from a text's place here to its tokens' offsets."""

    texts: list[str]
    inputs: dict[str, Tensor]
    offsets: Callable[[int], Offsets]


# Runs the model on a batch, and gives a result for each text.
ReadBatch = Callable[[Batch], list[Any]]


class BatchedPipeline(Pipeline):
    """Takes a text, a list of texts, or a stream of them, and answers in kind. A stream is read lazily."""

    @property
    def reader(self) -> Any:
        """What gives the model's inputs, by `encode_texts`."""
        return self.tokenizer

    @property
    def network(self) -> Any:
        """What takes those inputs."""
        return self.model

    def _options(self, of_call: Result) -> Result:
        """The options of a call, over those that the pipeline was made with."""
        of_call = dict(of_call)
        batch_size = of_call.pop("batch_size", self._batch_size)
        if batch_size is not None and batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
        return self._postprocess_params | self._sanitize_parameters(**of_call)[2] | {"batch_size": batch_size}

    def run(self, inputs: str | Iterable[str], read: ReadBatch, options: Result | None = None) -> Any:
        options = options or self._options({})
        if isinstance(inputs, str):
            return self._run_chunk([inputs], read, options)[0]
        # Iterating a dict or a DataFrame would read the names of its columns.
        if not isinstance(inputs, Iterable) or isinstance(inputs, Mapping | bytes) or hasattr(inputs, "columns"):
            raise TypeError(f"Pass a str, or a list, column or stream of them, not {type(inputs).__name__}.")
        results: Iterator[Any] = (row for chunk in chunks(inputs) for row in self._run_chunk(chunk, read, options))
        return list(results) if isinstance(inputs, Sized) else results

    @torch.inference_mode()
    def _run_chunk(self, texts: list[str], read: ReadBatch, options: Result) -> list[Any]:
        encoded = self.reader.encode_texts(texts)
        results: list[Any] = [None] * len(texts)
        for some in batches_by_length(encoded.lengths, options["batch_size"]):
            rows = some.tolist()
            inputs = {name: torch.from_numpy(values).to(self.device) for name, values in encoded.batch(some).items()}
            batch = Batch([texts[row] for row in rows], inputs, partial(_offsets_of, encoded, rows))
            for row, result in zip(rows, read(batch), strict=True):
                results[row] = result
        return results


def _offsets_of(encoded: EncodedTexts, rows: list[int], place: int) -> Offsets:
    return encoded.offsets[rows[place]]
