"""The spaCy component `slang_models`. spaCy imports this module by an entry point whenever it builds a pipeline."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

_SPAN_FIELDS = ("score", "meaning", "term", "kind", "plain")


class SlangComponent:
    """Puts spans in `doc.spans[spans_key]`, and the whole result in `doc._.get(spans_key)`."""

    def __init__(self, model: str | None, spans_key: str | None, options: dict[str, Any]) -> None:
        from ..inference.loading import load
        from ..inference.tagger import Detector

        options = {"meanings": True, **options}
        runner = load(model, **options)
        self.run = runner.detect if isinstance(runner, Detector) else runner.moderate
        self.spans_key = spans_key or ("slang" if isinstance(runner, Detector) else "abuse")
        self._add_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, result in zip(batch, self.run([doc.text for doc in batch]), strict=True):
                doc._.set(self.spans_key, result)
                doc.spans[self.spans_key] = [own for found in result["spans"] if (own := _span(doc, found))]
                yield doc

    def _add_extensions(self) -> None:
        for owner, name in [(Doc, self.spans_key), *((Span, f"slang_{field}") for field in _SPAN_FIELDS)]:
            if not owner.has_extension(name):
                owner.set_extension(name, default=None)


def _span(doc: Doc, found: dict[str, Any]) -> Span | None:
    """spaCy splits a text in its own way, so a span grows to the whole tokens that it touches."""
    if (span := doc.char_span(found["start"], found["end"], found["type"], alignment_mode="expand")) is not None:
        for field in found.keys() & _SPAN_FIELDS:
            span._.set(f"slang_{field}", found[field])
    return span


@Language.factory("slang_models", default_config={"model": None, "spans_key": None, "options": {}})
def make_component(
    nlp: Language, name: str, model: str | None, spans_key: str | None, options: dict[str, Any]
) -> SlangComponent:
    return SlangComponent(model, spans_key, options)
