"""The pipeline of the taggers."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import Any

from transformers import TokenClassificationPipeline
from transformers.pipelines.token_classification import AggregationStrategy

from ..glossary.entries import Glossary, OwnGlossary, bundled_glossary, read_glossary
from ..modeling.subword_tagger import SubwordTagger, SubwordTokenizer
from ..modeling.text.seen_text import as_seen
from ..spans import logits_to_spans
from .batched_pipeline import Batch, BatchedPipeline, Result


class SlangTaggingPipeline(BatchedPipeline, TokenClassificationPipeline):
    """These options can be given when the pipeline is made, or in a call:
    aggregation_strategy: "simple" (the default) gives spans, and "none" tokens. The others mean "simple".
    threshold: Drops the spans that score below it. The default is the model's.
    meanings: If true, each span gets a `meaning` from the glossary, or None.
    glossary: A user's own meanings, as a dict or a file, asked before the bundled ones. It turns `meanings` on.
    ignore_labels: Span types to leave out. With "none" also tags, and `[]` gives every token.
    batch_size: The most texts in a batch. By default, a batch is filled up to a number of tokens.
    """

    @property
    def language(self) -> str:
        return getattr(self.model.config, "language", "en")

    def __call__(self, inputs: str | Iterable[str], **options: Any) -> Any:
        options = self._options(options)
        ignored = options.get("ignore_labels", ["O"])

        def read_spans(batch: Batch) -> list[list[Result]]:
            found = self._spans(batch, options)[0]
            return [spans and [{"entity_group": span.pop("type"), **span} for span in spans] for spans in found]

        def read_tokens(batch: Batch) -> list[list[Result]]:
            logits = self.network(**batch.inputs, threshold=options.get("threshold"))["logits"]
            scores, tags = (values.tolist() for values in logits.softmax(-1).max(-1))
            return [
                [
                    {"entity": label, "score": scores[row][at], "index": at, "word": text[start:end]}
                    | {"start": start, "end": end}
                    for at, (start, end) in enumerate(batch.offsets(row))
                    if end > start
                    and (label := self.network.scheme.labels[tags[row][at]]) not in ignored
                    and label[2:] not in ignored
                ]
                for row, text in enumerate(batch.texts)
            ]

        by_token = options.get("aggregation_strategy") == AggregationStrategy.NONE
        return self.run(inputs, read_tokens if by_token else read_spans, options)

    def detect(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """For each text: `text`, `language`, `has_slang`, `score` (the probability of any slang) and `spans`."""
        language, options = self.language, self._options(options)

        def read(batch: Batch) -> list[Result]:
            return [
                {"text": text, "language": language, "has_slang": bool(spans), "score": score, "spans": spans}
                for text, spans, score in zip(batch.texts, *self._spans(batch, options, with_scores=True), strict=True)
            ]

        return self.run(inputs, read, options)

    def _sanitize_parameters(
        self,
        aggregation_strategy: str | None = None,
        threshold: float | None = None,
        ignore_labels: list[str] | None = None,
        meanings: bool | None = None,
        glossary: OwnGlossary | Glossary | None = None,
    ) -> tuple[Result, Result, Result]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")
        if ignore_labels is not None:
            self._check_labels(ignore_labels, {*self.network.scheme.labels, *self.network.scheme.types})
        if glossary is not None and not isinstance(glossary, Glossary):
            glossary = Glossary(read_glossary(glossary), bundled_glossary(self.language))
        options = {
            "meanings": True if meanings is None and glossary is not None else meanings,
            "glossary": glossary,
            "threshold": threshold,
            "aggregation_strategy": aggregation_strategy and AggregationStrategy(aggregation_strategy.lower()),
            "ignore_labels": ignore_labels,
        }
        return {}, {}, {name: value for name, value in options.items() if value is not None}

    @staticmethod
    def _check_labels(labels: Iterable[str], known: set[str]) -> None:
        if isinstance(labels, str) or not set(labels) <= known:
            raise ValueError(f"ignore_labels must be a list of {', '.join(sorted(known - {''}))}, not {labels!r}.")

    def _spans(
        self, batch: Batch, options: Result, *, with_scores: bool = False
    ) -> tuple[list[list[Result]], list[float]]:
        """Each text's spans and, if asked for, its sentence score."""
        if ignored := options.get("ignore_labels", ()):
            self._check_labels(ignored, {"O", *self.network.scheme.types})
        rows, logits, scores = self.network.screen(batch.inputs, options.get("threshold"), with_scores=with_scores)
        found: list[list[Result]] = [[] for _ in batch.texts]
        if rows:
            of_rows = logits_to_spans(logits, lambda place: batch.offsets(rows[place]), self.network.scheme)
            for row, spans in zip(rows, of_rows, strict=True):
                text, kept = batch.texts[row], (span for span in spans if span["type"] not in ignored)
                found[row] = [{"word": text[span["start"] : span["end"]], **span} for span in kept]
        if options.get("meanings"):
            glossary = options.get("glossary") or bundled_glossary(self.language)
            for span in chain.from_iterable(found):
                span["meaning"] = glossary.meaning(as_seen(span["word"]))
        return found, scores.tolist() if with_scores else []


class TransformerTaggingPipeline(SlangTaggingPipeline):
    """The same results from a Hugging Face token classifier, which `model` and `tokenizer` stay."""

    @cached_property
    def reader(self) -> SubwordTokenizer:
        return SubwordTokenizer(self.tokenizer)

    @cached_property
    def network(self) -> SubwordTagger:
        return SubwordTagger(self.model, self.tokenizer).eval()
