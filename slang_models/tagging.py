"""The pipeline of the taggers."""

from collections.abc import Iterable
from typing import Any

from transformers import TokenClassificationPipeline
from transformers.pipelines.token_classification import AggregationStrategy

from .batched_pipeline import BatchedPipeline, Result
from .modeling.tagger import TaggerOutput
from .modeling.tokenization import Offsets
from .spans import logits_to_spans


class SlangTaggingPipeline(BatchedPipeline, TokenClassificationPipeline):
    """These options can be given when the pipeline is made, or in a call:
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
    ) -> tuple[Result, Result, Result]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")
        options = {
            "aggregation_strategy": aggregation_strategy and AggregationStrategy(aggregation_strategy.lower()),
            "ignore_labels": ignore_labels,
        }
        for_model = {} if threshold is None else {"threshold": threshold}
        return {}, for_model, {name: value for name, value in options.items() if value is not None}

    def _spans(self, texts: list[str], offsets: list[Offsets], output: TaggerOutput) -> list[list[Result]]:
        rows = zip(texts, logits_to_spans(output["logits"], offsets, self.model.scheme), strict=True)
        return [[{"word": text[span["start"] : span["end"]], **span} for span in spans] for text, spans in rows]
