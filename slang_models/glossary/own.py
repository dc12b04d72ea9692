"""The glossary of each language, with a user's entries before the bundled ones."""

from typing import Any

from ..modeling.text.count_table import CountTable
from ..modeling.text.featurizer import Featurizer
from ..modeling.text.seen_text import as_seen
from .entries import OwnGlossary, Sense, read_own
from .inflection import fold_width_and_case
from .look_up import Entry, Glossary, bundled_glossary
from .matching import own_terms
from .senses import choose_sense


class Glossaries:
    def __init__(self, own: OwnGlossary | None = None) -> None:
        self.own = [] if own is None else read_own(own)
        self._made: dict[str, Glossary] = {}
        self._tables: dict[Any, CountTable] = {}

    def of(self, language: str) -> Glossary:
        if not self.own:
            return bundled_glossary(language)
        if language not in self._made:
            bundled = bundled_glossary(language)
            self._made[language] = Glossary((full for own in self.own for full in _completed(own, bundled)), bundled)
        return self._made[language]

    def look_up(self, language: str, word: str) -> Entry | None:
        return self.of(language).look_up(as_seen(word))

    def sense(self, language: str, text: str, start: int, end: int) -> Sense | None:
        """The one that `text[start:end]` has there."""
        entry = self.look_up(language, text[start:end])
        return choose_sense(entry, text, start, end) if entry else None

    def own_terms(self, featurizer: Featurizer) -> CountTable:
        # A word's form depends on the vocabulary.
        if (key := (featurizer.language, len(featurizer.vocabulary))) not in self._tables:
            self._tables[key] = own_terms(self.of(featurizer.language), featurizer)
        return self._tables[key]


def _completed(own: Sense, bundled: Glossary) -> list[Sense]:
    """A user's row for a bundled term keeps its forms and kind, and if the row has no meaning, its senses."""
    if not (entry := bundled.entries.get(fold_width_and_case(own.term))):
        return [own]
    forms = "|".join(filter(None, (own.forms, *(sense.forms for sense in entry))))
    if own.meaning:
        return [own._replace(kind=own.kind or entry[0].kind, forms=forms)]
    return [
        sense._replace(kind=own.kind or sense.kind, use=own.use, plain=own.plain or sense.plain, forms=forms)
        for sense in entry
    ]
