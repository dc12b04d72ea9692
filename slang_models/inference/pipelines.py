"""`slang_models.pipeline`: the stock pipelines' results, from the code that `load` runs and a model in torch."""

import os
from collections.abc import Iterable, Mapping, Sized
from typing import Any

from transformers import FeatureExtractionPipeline, TextClassificationPipeline, TokenClassificationPipeline
from transformers.pipelines.token_classification import AggregationStrategy

from ..checkpoints import ENGLISH_TAGGER, TAGGING
from ..spans import overlaps
from .batching import answer_in_kind
from .classifier import Classifier
from .features import span_features
from .pretrained import checked_device, load_for_texts, runner_of
from .results import Moderation
from .tagger import Tagger, TaggingOptions, checked_options

_UNSET: Any = object()
_Settings = dict[str, Any]
_FEATURES = "feature-extraction"
_OF_LOADING = ("dtype", "token", "cache_dir", "local_files_only", "force_download")
_OF_CUTTING = ("truncation", "max_length", "padding", "stride")


def pipeline(
    model: str | os.PathLike[str] = ENGLISH_TAGGER,
    *,
    task: str | None = None,
    revision: str | None = None,
    **kwargs: Any,
) -> Any:
    """Load a bundled name, a folder or a Hub id as a `SlangTaggingPipeline` or an `AbuseClassificationPipeline`.

    With `task`, a model for another task is refused, and "feature-extraction" gives that stock pipeline. Other
    arguments, such as `device` and `cache_dir`, mean what they do in `transformers.pipeline`.
    """
    kwargs = kwargs.pop("model_kwargs", {}) | kwargs
    loading = {name: kwargs.pop(name) for name in _OF_LOADING if name in kwargs}
    if (device := _device_of(kwargs.pop("device_map", None))) is not None and kwargs.get("device") is not None:
        raise ValueError("Give device or device_map, not both.")
    if kwargs.get("device") is None:
        kwargs["device"] = checked_device(device)
    kwargs = {name: value for name, value in kwargs.items() if name not in ("trust_remote_code", "use_fast")}
    own, network, tokenizer = load_for_texts(
        model, task=None if task == _FEATURES else task, revision=revision, **loading
    )
    pipeline_class = SlangTaggingPipeline if own == TAGGING else AbuseClassificationPipeline
    return (FeatureExtractionPipeline if task == _FEATURES else pipeline_class)(
        model=network, tokenizer=tokenizer, task=task or own, **kwargs
    )


def _device_of(device_map: Any) -> Any:
    """A model is far too small to gain from being split, so a map comes to one device. None is the default one."""
    if isinstance(device_map, Mapping):
        if len(devices := set(device_map.values())) != 1:
            raise ValueError(f"device_map must put the whole model on one device, not {device_map}.")
        return devices.pop()
    return None if device_map in ("auto", "balanced", "balanced_low_0", "sequential") else device_map


def _without_cutting(options: _Settings) -> _Settings:
    """Every text is read whole, so the stock options for fitting one to a model's limit have nothing to do."""
    return {name: value for name, value in options.items() if name not in _OF_CUTTING}


def _joined(sentences: Any, delimiter: str) -> Iterable[str]:
    """As in the stock pipeline, one list of words counts as a list of one text."""

    def join(words: Any) -> str:
        if isinstance(words, str):
            raise TypeError("With is_split_into_words, pass a list of words, or several such lists.")
        return delimiter.join(words)

    if isinstance(sentences, list | tuple) and sentences and isinstance(sentences[0], str):
        return [join(sentences)]
    texts = map(join, sentences)
    return list(texts) if isinstance(sentences, Sized) else texts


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
        splitting, _, of_call = self._sanitize_parameters(**options)
        inputs = self._as_texts(inputs, splitting)
        strategy = of_call.pop("aggregation_strategy", self._postprocess_params.get("aggregation_strategy"))
        tagger, read = self.runner, _tokens if strategy == AggregationStrategy.NONE else _entities
        return answer_in_kind(inputs, lambda texts: read(tagger, texts, tagger.options_with(of_call)), tagger.may_fork)

    def detect(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """A `Detection` for each text."""
        splitting, _, of_call = self._sanitize_parameters(**options)
        of_call.pop("aggregation_strategy", None)
        return self.runner.detect(self._as_texts(inputs, splitting), **of_call)

    def normalize(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with their slang in plain words."""
        return self.runner.normalize(inputs, **options)

    def features(self, **options: Any) -> Any:
        """The `datasets.Features` of a result of `detect`."""
        return self.runner.features(**options)

    def entity_features(self, **options: Any) -> Any:
        """The feature of what a call gives for one text: its list of spans."""
        return span_features(self.runner.options_with(options), "entity_group")

    def _as_texts(self, inputs: Any, of_call: _Settings) -> Any:
        splitting = self._preprocess_params | of_call
        return _joined(inputs, splitting.get("delimiter", " ")) if splitting.get("is_split_into_words") else inputs

    def _sanitize_parameters(
        self, aggregation_strategy: str | None = None, **options: Any
    ) -> tuple[_Settings, _Settings, _Settings]:
        given = {name: options.pop(name, None) for name in ("is_split_into_words", "delimiter")}
        checked: _Settings = dict(checked_options(**_without_cutting(options)))
        if "ignore_labels" in checked:
            # A tagger checks them against its model's.
            runner_of(self.model, self.tokenizer, ignore_labels=checked["ignore_labels"])
        if aggregation_strategy:
            checked["aggregation_strategy"] = AggregationStrategy(aggregation_strategy.lower())
        return {name: value for name, value in given.items() if value is not None}, {}, checked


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

        return answer_in_kind(
            inputs, lambda texts: list(map(read, classifier.moderate_chunk(texts, chosen))), classifier.may_fork
        )

    def moderate(self, inputs: str | Iterable[str], batch_size: int | None = None, **options: Any) -> Any:
        """A `Moderation` for each text."""
        return self.runner.moderate(inputs, batch_size, **options)

    def mask(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with their harmful words hidden."""
        return self.runner.mask(inputs, **options)

    def features(self, **options: Any) -> Any:
        """The `datasets.Features` of a result of `moderate`."""
        return self.runner.features(**options)

    def _sanitize_parameters(
        self, top_k: int | None = _UNSET, **options: Any
    ) -> tuple[_Settings, _Settings, _Settings]:
        if top_k is not _UNSET and top_k is not None and top_k < 1:
            raise ValueError(f"top_k must be at least 1, or None for every label, not {top_k}.")
        checked = dict(runner_of(self.model, self.tokenizer, **_without_cutting(options)).options)
        return {}, {}, checked if top_k is _UNSET else checked | {"top_k": top_k}
