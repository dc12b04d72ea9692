"""Finds slang in texts, with any tagging model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from math import prod
from typing import Any, TypedDict, cast, overload

from ..glossary.entries import KINDS, OwnGlossary
from ..glossary.own import Glossaries
from ..glossary.rewriting import plain_wordings
from ..modeling.featurizers import FEATURIZER_OF_LANGUAGE
from ..modeling.text.chain import Decoding
from ..modeling.text.encoded_texts import EncodedTexts
from ..modeling.text.featurizer import Featurizer, TextEncoder
from ..modeling.text.models import TaggingModel
from ..modeling.text.terms import Matches
from ..reports.plain_text import normalized
from ..spans import in_other_tokens, tags_to_spans
from .batching import answer_in_kind, checked_batch_size, checked_threshold
from .choosing import Ignored, checked_kinds, explain
from .results import Detection, FoundSpan
from .suspects import find_suspects


class TaggingOptions(TypedDict, total=False):
    """These can be given when loading, or in a call:
    threshold: Drops the spans that score below it. The default is the model's.
    meanings: If true, each span gets a `meaning`, `term` and `kind` from the glossary.
    plain: If true, each span gets `plain`, the words that `normalize` would put in its place.
    suspects: If true, a result also lists words that the glossary lacks, and that score too low to be spans.
    glossary: A user's own terms, to find and explain: a file, a dict or a list. It turns `meanings` on.
    ignore: Terms that are never spans. One with a capital matches that spelling only.
    kinds: The kinds of term to keep.
    ignore_labels: Span types to leave out.
    batch_size: The most texts in a batch. By default, a batch is filled up to a number of tokens.
    """

    threshold: float
    meanings: bool
    plain: bool
    suspects: bool
    glossary: Glossaries
    ignore: Ignored
    kinds: frozenset[str]
    ignore_labels: list[str]
    batch_size: int


def checked_options(
    threshold: float | None = None,
    meanings: bool | None = None,
    glossary: OwnGlossary | Glossaries | None = None,
    ignore_labels: list[str] | None = None,
    batch_size: int | None = None,
    ignore: Iterable[str] | None = None,
    kinds: Collection[str] | None = None,
    plain: bool | None = None,
    suspects: bool | None = None,
) -> TaggingOptions:
    options = {
        "threshold": checked_threshold(threshold),
        "meanings": True if meanings is None and glossary is not None else meanings,
        "plain": plain,
        "suspects": suspects,
        "glossary": glossary if glossary is None or isinstance(glossary, Glossaries) else Glossaries(glossary),
        "ignore": None if ignore is None else Ignored.of(ignore),
        "kinds": None if kinds is None else checked_kinds(kinds),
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
        return answer_in_kind(inputs, lambda texts: self.detect_chunk(texts, chosen), self.may_fork)

    def normalize(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with their slang in plain words wherever the glossary has some that are safe."""
        chosen = self.options_with(options | {"plain": True})
        return answer_in_kind(
            inputs, lambda texts: list(map(normalized, self.detect_chunk(texts, chosen))), self.may_fork
        )

    def features(self, **options: Any) -> Any:
        """The `datasets.Features` of a result of `detect` with these options."""
        from .features import detection_features

        return detection_features(self.options_with(options))

    def options_with(self, of_call: dict[str, Any]) -> TaggingOptions:
        return self.options | checked_options(**of_call) if of_call else self.options

    @property
    @abstractmethod
    def may_fork(self) -> bool: ...

    @abstractmethod
    def detect_chunk(self, texts: list[str], options: TaggingOptions) -> list[Detection]: ...


class Tagger(Detector):
    def __init__(self, featurizer: TextEncoder, model: TaggingModel, **options: Any) -> None:
        super().__init__(**options)
        self.featurizer, self.model = featurizer, model
        self.language: str = getattr(model.config, "language", "en")
        check_labels(self.options.get("ignore_labels", ()), {*model.scheme.labels, *model.scheme.types})

    @property
    def may_fork(self) -> bool:
        return self.model.may_fork

    def decode(self, texts: list[str], options: TaggingOptions) -> tuple[EncodedTexts, Decoding]:
        encoded, glossary = self.featurizer.encode_texts(texts), options.get("glossary")
        own = self._match(glossary, texts, encoded) if glossary and glossary.own else None
        threshold, batch_size, thorough = options.get("threshold"), options.get("batch_size"), options.get("suspects")
        return encoded, self.model.decode(encoded, threshold, batch_size, own, thorough=bool(thorough))

    def _match(self, glossary: Glossaries, texts: list[str], encoded: EncodedTexts) -> Matches:
        if isinstance(self.featurizer, Featurizer):
            return self.featurizer.match(encoded.inputs, glossary.own_terms(self.featurizer))
        # A transformer's tokens are pieces of words, so the terms are found among our own tokens.
        ours = FEATURIZER_OF_LANGUAGE.get(self.language, FEATURIZER_OF_LANGUAGE["en"])()
        words = ours.encode_texts(texts)
        return in_other_tokens(ours.match(words.inputs, glossary.own_terms(ours)), words, encoded)

    def detect_chunk(self, texts: list[str], options: TaggingOptions) -> list[Detection]:
        if "ignore_labels" in options:
            check_labels(options["ignore_labels"], {"O", *self.model.scheme.types})
        return self.detections(texts, *self.decode(texts, options), options)

    def detections(
        self, texts: list[str], encoded: EncodedTexts, decoding: Decoding, options: TaggingOptions
    ) -> list[Detection]:
        found = tags_to_spans(decoding.tags, decoding.probabilities, texts, encoded, self.model.scheme)
        scores = decoding.sentence_scores.tolist()
        glossaries = options.get("glossary") or Glossaries()
        if any(map(options.get, ("meanings", "plain", "ignore", "kinds", "ignore_labels"))):
            for row, (text, spans) in enumerate(zip(texts, found, strict=True)):
                found[row] = kept = spans and self._wanted(text, spans, glossaries, options)
                if len(kept) < len(spans):
                    # The model's score counts the spans that were dropped.
                    scores[row] = 1 - prod((1 - span["score"] for span in kept), start=1.0)
        results: list[Detection] = [
            {"text": text, "language": self.language, "has_slang": bool(spans), "score": score, "spans": spans}
            for text, spans, score in zip(texts, found, scores, strict=True)
        ]
        if options.get("suspects"):
            for result in results:
                result["suspects"] = []
            for row, span in find_suspects(texts, encoded, decoding, self.model.scheme):
                if self._is_new(span["word"], glossaries, options):
                    results[row]["suspects"].append(cast(FoundSpan, span | explain(None)))
        return results

    def _is_new(self, word: str, glossaries: Glossaries, options: TaggingOptions) -> bool:
        if KINDS[0] not in options.get("kinds", KINDS) or ("ignore" in options and options["ignore"].has(word, None)):
            return False
        return not glossaries.look_up(self.language, word)

    def _wanted(
        self, text: str, spans: list[FoundSpan], glossaries: Glossaries, options: TaggingOptions
    ) -> list[FoundSpan]:
        kept, places, ignored = [], [], options.get("ignore")
        for span in spans:
            explained = explain(sense := glossaries.sense(self.language, text, span["start"], span["end"]))
            if span["type"] in options.get("ignore_labels", ()) or explained["kind"] not in options.get("kinds", KINDS):
                continue
            if not (ignored and ignored.has(span["word"], sense)):
                kept.append(cast(FoundSpan, span | explained) if options.get("meanings") else span)
                places.append((span["start"], span["end"], sense))
        if options.get("plain"):
            for span, wording in zip(kept, plain_wordings(text, places, self.language), strict=True):
                span["plain"] = wording
        return kept
