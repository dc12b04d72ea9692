"""Finds slang in texts, with any tagging model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any, TypedDict, cast, overload

from ..glossary.entries import Glossaries, OwnGlossary
from ..modeling.text.chain import Decoding
from ..modeling.text.encoded_texts import EncodedTexts
from ..modeling.text.featurizer import TextEncoder
from ..modeling.text.models import TaggingModel
from ..modeling.text.seen_text import as_seen
from ..spans import tags_to_spans
from .batching import answer_in_kind, checked_batch_size
from .results import Detection


class TaggingOptions(TypedDict, total=False):
    """These can be given when loading, or in a call:
    threshold: Drops the spans that score below it. The default is the model's.
    meanings: If true, each span gets a `meaning` from the glossary, or None.
    glossary: A user's own meanings, as a dict or a file, asked before the bundled ones. It turns `meanings` on.
    ignore_labels: Span types to leave out.
    batch_size: The most texts in a batch. By default, a batch is filled up to a number of tokens.
    """

    threshold: float
    meanings: bool
    glossary: Glossaries
    ignore_labels: list[str]
    batch_size: int


def checked_options(
    threshold: float | None = None,
    meanings: bool | None = None,
    glossary: OwnGlossary | Glossaries | None = None,
    ignore_labels: list[str] | None = None,
    batch_size: int | None = None,
) -> TaggingOptions:
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")
    options = {
        "threshold": threshold,
        "meanings": True if meanings is None and glossary is not None else meanings,
        "glossary": glossary if glossary is None or isinstance(glossary, Glossaries) else Glossaries(glossary),
        "ignore_labels": ignore_labels,
        "batch_size": checked_batch_size(batch_size),
    }
    return cast(TaggingOptions, {name: value for name, value in options.items() if value is not None})


def check_labels(labels: Iterable[str], known: set[str]) -> None:
    if isinstance(labels, str) or not known.issuperset(labels):
        raise ValueError(f"ignore_labels must be a list of {', '.join(sorted(known - {''}))}, not {labels!r}.")


class Detector(ABC):
    """What `load` gives for slang: one model, or one for each script."""

    def __init__(self, **options: Any) -> None:
        self.options = checked_options(**options)

    @overload
    def detect(self, inputs: str, **options: Any) -> Detection: ...
    @overload
    def detect(self, inputs: Collection[str], **options: Any) -> list[Detection]: ...
    @overload
    def detect(self, inputs: Iterable[str], **options: Any) -> Iterable[Detection]: ...
    def detect(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """A result for a text, a list for a list or column, and a lazy stream for a stream. See `TaggingOptions`."""
        chosen = self.options_with(options)
        return answer_in_kind(inputs, lambda texts: self.detect_chunk(texts, chosen))

    def options_with(self, of_call: dict[str, Any]) -> TaggingOptions:
        return self.options | checked_options(**of_call) if of_call else self.options

    @abstractmethod
    def detect_chunk(self, texts: list[str], options: TaggingOptions) -> list[Detection]: ...


class Tagger(Detector):
    def __init__(self, featurizer: TextEncoder, model: TaggingModel, **options: Any) -> None:
        super().__init__(**options)
        self.featurizer, self.model = featurizer, model
        self.language: str = getattr(model.config, "language", "en")
        check_labels(self.options.get("ignore_labels", ()), {*model.scheme.labels, *model.scheme.types})

    def decode(self, texts: list[str], options: TaggingOptions) -> tuple[EncodedTexts, Decoding]:
        encoded = self.featurizer.encode_texts(texts)
        return encoded, self.model.decode(encoded, options.get("threshold"), options.get("batch_size"))

    def detect_chunk(self, texts: list[str], options: TaggingOptions) -> list[Detection]:
        if ignored := options.get("ignore_labels"):
            check_labels(ignored, {"O", *self.model.scheme.types})
        encoded, decoding = self.decode(texts, options)
        found = tags_to_spans(decoding.tags, decoding.probabilities, texts, encoded, self.model.scheme)
        if ignored:
            found = [[span for span in spans if span["type"] not in ignored] for spans in found]
        if options.get("meanings"):
            glossary = (options.get("glossary") or Glossaries()).of(self.language)
            for span in chain.from_iterable(found):
                span["meaning"] = glossary.meaning(as_seen(span["word"]))
        return [
            {"text": text, "language": self.language, "has_slang": bool(spans), "score": score, "spans": spans}
            for text, spans, score in zip(texts, found, decoding.sentence_scores.tolist(), strict=True)
        ]
