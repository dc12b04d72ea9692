"""`slang_models.pipeline`: the stock pipelines' results, from the code that `load` runs and a model in torch."""

import os
from collections.abc import Iterable
from typing import Any

from transformers import TextClassificationPipeline, TokenClassificationPipeline
from transformers.pipelines.token_classification import AggregationStrategy

from ..checkpoints import ENGLISH_TAGGER, TAGGING
from ..spans import overlaps
from .batching import answer_in_kind
from .classifier import Classifier
from .pretrained import checked_device, load_for_texts, runner_of
from .results import Moderation
from .tagger import Tagger, TaggingOptions, checked_options

_UNSET: Any = object()
_Settings = dict[str, Any]


def pipeline(
    model: str | os.PathLike[str] = ENGLISH_TAGGER,
    *,
    task: str | None = None,
    revision: str | None = None,
    **kwargs: Any,
) -> Any:
    """Load a bundled name, a folder or a Hub id as a `SlangTaggingPipeline` or an `AbuseClassificationPipeline`.

    With `task`, a model for another task is refused. Other arguments, such as `device`, go to the pipeline.
    """
    task, network, tokenizer = load_for_texts(
        model, task=task, dtype=kwargs.pop("dtype", "auto"), revision=revision, token=kwargs.pop("token", None)
    )
    if kwargs.get("device") is None:
        kwargs["device"] = checked_device(None)
    pipeline_class = SlangTaggingPipeline if task == TAGGING else AbuseClassificationPipeline
    return pipeline_class(model=network, tokenizer=tokenizer, task=task, **kwargs)


class SlangTaggingPipeline(TokenClassificationPipeline):
    """It has the `TaggingOptions`, and `aggregation_strategy`.

    That gives spans if it is "simple", the default, and tokens if it is "none". The others mean "simple". With "none",
    `ignore_labels` takes tags too, and `[]` gives every token.
    """

    @property
    def runner(self) -> Tagger:
        """It is made for each call, so it has whatever `model` and `tokenizer` are now."""
        options = {name: value for name, value in self._postprocess_params.items() if name != "aggregation_strategy"}
        return runner_of(self.model, self.tokenizer, **options, batch_size=self._batch_size)

    def __call__(self, inputs: str | Iterable[str], **options: Any) -> Any:
        of_call = self._sanitize_parameters(**options)[2]
        strategy = of_call.pop("aggregation_strategy", self._postprocess_params.get("aggregation_strategy"))
        tagger, read = self.runner, _tokens if strategy == AggregationStrategy.NONE else _entities
        return answer_in_kind(inputs, lambda texts: read(tagger, texts, tagger.options_with(of_call)))

    def detect(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """A `Detection` for each text."""
        options.pop("aggregation_strategy", None)
        return self.runner.detect(inputs, **options)

    def normalize(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with their slang in plain words."""
        return self.runner.normalize(inputs, **options)

    def _sanitize_parameters(
        self, aggregation_strategy: str | None = None, **options: Any
    ) -> tuple[_Settings, _Settings, _Settings]:
        checked: _Settings = dict(checked_options(**options))
        if "ignore_labels" in checked:
            # A tagger checks them against its model's.
            runner_of(self.model, self.tokenizer, ignore_labels=checked["ignore_labels"])
        if aggregation_strategy:
            checked["aggregation_strategy"] = AggregationStrategy(aggregation_strategy.lower())
        return {}, {}, checked


def _entities(tagger: Tagger, texts: list[str], options: TaggingOptions) -> list[list[_Settings]]:
    found: list[Any] = [result["spans"] for result in tagger.detect_chunk(texts, options)]
    return [spans and [{"entity_group": span.pop("type"), **span} for span in spans] for spans in found]


def _tokens(tagger: Tagger, texts: list[str], options: TaggingOptions) -> list[list[_Settings]]:
    encoded, decoding = tagger.decode(texts, options)
    labels = [tagger.model.scheme.labels[tag] for tag in decoding.tags.tolist()]
    scores, ignored = decoding.probabilities.max(1).tolist(), options.get("ignore_labels", ["O"])
    if "ignore" in options or "kinds" in options:
        results = tagger.detections(texts, encoded, decoding, options)
        for result, first, offsets in zip(results, encoded.starts.tolist(), encoded.offsets, strict=True):
            for at, token in enumerate(offsets, first):
                if labels[at] != "O" and not overlaps(token, result["spans"]):
                    labels[at], scores[at] = "O", 1.0
    return [
        [
            {"entity": label, "score": scores[first + at], "index": at, "word": text[start:end]}
            | {"start": start, "end": end}
            for at, (start, end) in enumerate(offsets)
            if end > start and (label := labels[first + at]) not in ignored and label[2:] not in ignored
        ]
        for text, first, offsets in zip(texts, encoded.starts.tolist(), encoded.offsets, strict=True)
    ]


class AbuseClassificationPipeline(TextClassificationPipeline):
    """Answers in the stock pipeline's shapes. It has the `ModerationOptions`, and `top_k`, where None gives all."""

    @property
    def runner(self) -> Classifier:
        options = {name: value for name, value in self._postprocess_params.items() if name != "top_k"}
        return runner_of(self.model, self.tokenizer, **options, batch_size=self._batch_size)

    def __call__(self, inputs: str | Iterable[str], batch_size: int | None = None, **options: Any) -> Any:
        of_call, classifier = self._sanitize_parameters(batch_size=batch_size, **options)[2], self.runner
        top_k = of_call.pop("top_k", self._postprocess_params.get("top_k", _UNSET))
        chosen = classifier.options_with(of_call)

        def read(result: Moderation) -> _Settings | list[_Settings]:
            scores = result["scores"]
            if top_k is _UNSET:
                best = {"label": result["label"], "score": scores[result["label"]]}
                return [best] if isinstance(inputs, str) else best
            ranked = sorted(scores, key=lambda label: (label != result["label"], -scores[label]))[:top_k]
            return [{"label": label, "score": scores[label]} for label in ranked]

        return answer_in_kind(inputs, lambda texts: list(map(read, classifier.moderate_chunk(texts, chosen))))

    def moderate(self, inputs: str | Iterable[str], batch_size: int | None = None, **options: Any) -> Any:
        """A `Moderation` for each text."""
        return self.runner.moderate(inputs, batch_size, **options)

    def mask(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with their harmful words hidden."""
        return self.runner.mask(inputs, **options)

    def _sanitize_parameters(
        self, top_k: int | None = _UNSET, **options: Any
    ) -> tuple[_Settings, _Settings, _Settings]:
        if top_k is not _UNSET and top_k is not None and top_k < 1:
            raise ValueError(f"top_k must be at least 1, or None for every label, not {top_k}.")
        checked = dict(runner_of(self.model, self.tokenizer, **options).options)
        return {}, {}, checked if top_k is _UNSET else checked | {"top_k": top_k}
