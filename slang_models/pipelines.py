"""`slang_models.pipeline`: the stock pipeline's results, batched without being asked."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, TokenClassificationPipeline
from transformers.pipelines.token_classification import AggregationStrategy

from .batching import batches_by_length, chunks
from .checkpoints import ENGLISH_TAGGER, resolve
from .modeling.configuration import TaggerConfig
from .modeling.tagger import TaggerOutput
from .modeling.tokenization import Offsets
from .spans import logits_to_spans

Result = dict[str, Any]
ReadBatch = Callable[[list[str], list[Offsets], TaggerOutput], list[Any]]


def pipeline(
    model: str | os.PathLike[str] = ENGLISH_TAGGER, *, revision: str | None = None, **kwargs: Any
) -> "SlangTaggingPipeline":
    """Load a bundled name, a folder or a Hub id. Other arguments, such as `device`, go to the pipeline."""
    path = resolve(model)
    config = AutoConfig.from_pretrained(path, revision=revision)
    if not isinstance(config, TaggerConfig):
        raise ValueError(f"{model} is a {config.model_type} model, not one of our taggers.")
    return SlangTaggingPipeline(
        model=AutoModelForTokenClassification.from_pretrained(
            path, config=config, revision=revision, dtype=kwargs.pop("dtype", "auto")
        ),
        tokenizer=AutoTokenizer.from_pretrained(path, config=config, revision=revision),
        task="token-classification",
        **kwargs,
    )


class SlangTaggingPipeline(TokenClassificationPipeline):
    """Takes a text, a list of texts, or a stream of them, and answers in kind. A stream is read lazily.

    These options can be given when the pipeline is made, or in a call:
        aggregation_strategy: "simple" (the default) gives spans, and "none" tokens. The others mean "simple".
        threshold: Drops the spans that score below it. The default is the model's.
        ignore_labels: Labels, or span types, to leave out. With "none", `[]` gives every token.
        batch_size: The most texts in a batch. By default, a batch is filled up to a number of tokens.
    """

    def __call__(self, inputs: str | Iterable[str], **options: Any) -> Any:
        options = self._options(options)
        ignored = options.get("ignore_labels", ["O"])

        def read_spans(texts: list[str], offsets: list[Offsets], output: TaggerOutput) -> list[list[Result]]:
            return [
                [{"entity_group": span.pop("type"), **span} for span in spans if span["type"] not in ignored]
                for spans in self._spans(texts, offsets, output)
            ]

        def read_tokens(texts: list[str], offsets: list[Offsets], output: TaggerOutput) -> list[list[Result]]:
            scores, tags = (values.tolist() for values in output["logits"].softmax(-1).max(-1))
            return [
                [
                    {"entity": label, "score": scores[row][at], "index": at, "word": text[start:end]}
                    | {"start": start, "end": end}
                    for at, (start, end) in enumerate(offsets[row])
                    if end > start and (label := self.model.scheme.labels[tags[row][at]]) not in ignored
                ]
                for row, text in enumerate(texts)
            ]

        by_token = options.get("aggregation_strategy") == AggregationStrategy.NONE
        return self._run(inputs, read_tokens if by_token else read_spans, options)

    def detect(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """For each text: `text`, `language`, `has_slang`, `score` (the probability of any slang) and `spans`."""
        language = self.model.config.language

        def read(texts: list[str], offsets: list[Offsets], output: TaggerOutput) -> list[Result]:
            rows = zip(texts, output["sentence_scores"].tolist(), self._spans(texts, offsets, output), strict=True)
            return [
                {"text": text, "language": language, "has_slang": bool(spans), "score": score, "spans": spans}
                for text, score, spans in rows
            ]

        return self._run(inputs, read, self._options(options))

    def _sanitize_parameters(
        self,
        aggregation_strategy: str | None = None,
        threshold: float | None = None,
        ignore_labels: list[str] | None = None,
        batch_size: int | None = None,
    ) -> tuple[Result, Result, Result]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")
        if batch_size is not None and batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
        options = {
            "aggregation_strategy": aggregation_strategy and AggregationStrategy(aggregation_strategy.lower()),
            "threshold": threshold,
            "ignore_labels": ignore_labels,
            "batch_size": batch_size,
        }
        return {}, {}, {name: value for name, value in options.items() if value is not None}

    def _options(self, of_call: Result) -> Result:
        return self._postprocess_params | self._sanitize_parameters(**{"batch_size": self._batch_size} | of_call)[2]

    def _run(self, inputs: str | Iterable[str], read: ReadBatch, options: Result) -> Any:
        if isinstance(inputs, str):
            return self._run_chunk([inputs], read, options)[0]
        # Iterating a dict or a DataFrame would tag the names of its columns.
        if not isinstance(inputs, Iterable) or isinstance(inputs, Mapping | bytes) or hasattr(inputs, "columns"):
            raise TypeError(f"Pass a str, or a list, column or stream of them, not {type(inputs).__name__}.")
        results: Iterator[Any] = (row for chunk in chunks(inputs) for row in self._run_chunk(chunk, read, options))
        return list(results) if isinstance(inputs, Sized) else results

    @torch.inference_mode()
    def _run_chunk(self, texts: list[str], read: ReadBatch, options: Result) -> list[Any]:
        encoded = self.tokenizer.encode_texts(texts)
        results: list[Any] = [None] * len(texts)
        for batch in batches_by_length(encoded.lengths, options.get("batch_size")):
            inputs = {name: torch.from_numpy(values).to(self.device) for name, values in encoded.batch(batch).items()}
            output = self.model(**inputs, threshold=options.get("threshold"))
            rows = batch.tolist()
            batch_results = read([texts[row] for row in rows], [encoded.offsets[row] for row in rows], output)
            for row, result in zip(rows, batch_results, strict=True):
                results[row] = result
        return results

    def _spans(self, texts: list[str], offsets: list[Offsets], output: TaggerOutput) -> list[list[Result]]:
        spans: list[list[Result]] = [[] for _ in texts]
        for row, span in logits_to_spans(output["logits"], offsets, self.model.scheme):
            spans[row].append({"word": texts[row][span["start"] : span["end"]], **span})
        return spans
