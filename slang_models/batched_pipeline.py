"""What our pipelines do that the stock ones don't: read any number of texts in batches of similar length."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

import torch
from transformers import Pipeline

from .batching import batches_by_length, chunks
from .modeling.tokenization import Offsets

Result = dict[str, Any]
# From a batch's texts, their offsets if the tokenizer finds any, and the model's output, to a result for each text.
ReadBatch = Callable[[list[str], list[Offsets], Any], list[Any]]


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
        _, for_model, for_results = self._sanitize_parameters(**of_call)
        return (
            self._postprocess_params
            | for_results
            | {"batch_size": batch_size, "for_model": self._forward_params | for_model}
        )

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
        for batch in batches_by_length(encoded.lengths, options["batch_size"]):
            inputs = {name: torch.from_numpy(values).to(self.device) for name, values in encoded.batch(batch).items()}
            output = self.network(**inputs, **options["for_model"])
            rows = batch.tolist()
            offsets = [encoded.offsets[row] for row in rows] if encoded.offsets else []
            for row, result in zip(rows, read([texts[row] for row in rows], offsets, output), strict=True):
                results[row] = result
        return results
