"""Hides swearing and slurs in what a report quotes, whether or not the model made spans of them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from ..glossary.entries import Sense
from ..glossary.look_up import Glossary
from ..glossary.matching import own_terms
from ..glossary.own import Glossaries
from ..glossary.standard import are_standard
from ..inference.results import Result
from ..modeling.featurizers import FEATURIZER_OF_LANGUAGE
from ..modeling.japanese.language import has_japanese
from ..modeling.text.count_table import CountTable
from ..modeling.text.featurizer import Featurizer

OFFENSIVE_KINDS = ("profanity", "slur")
_WORD = re.compile("[A-Za-z]{5,}")
# Inside a coined word, a shorter one is too often there by chance.
_SHORTEST_INSIDE = 4


class Mask:
    """It hides the glossaries' terms that are often offensive, and coined words that hold one, such as "shitpost"."""

    def __init__(self, glossaries: Glossaries, *, is_on: bool = True) -> None:
        self.glossaries, self.is_on = glossaries, is_on
        self._finder, self._places = cache(self._make_finder), cache(self._find)
        words = {own.term for own in self._offensive("en") if own.use == "always" and len(own.term) >= _SHORTEST_INSIDE}
        self._inside = re.compile("|".join(sorted(filter(str.isalpha, words))), re.IGNORECASE)

    def __call__(self, text: str, kinds: Iterable[tuple[int, int, str]] = ()) -> str:
        """The text, of the same length. `kinds` are the places of its spans, each with its kind."""
        if not self.is_on:
            return text
        letters = list(text)
        places = {*self._places(text), *(own[:2] for own in kinds if own[2] in OFFENSIVE_KINDS)}
        for start, end in places:
            # Of a phrase such as "sure as hell", the word that offends is enough.
            if " " in text[start:end] and any(start <= a < b <= end for a, b in places - {(start, end)}):
                continue
            # The first letter lets a reader tell one term from another.
            for at in range(start + (end - start > 1), min(end, len(text))):
                letters[at] = letters[at] if letters[at].isspace() else "*"
        return "".join(letters)

    def name(self, term: str, kind: str) -> str:
        return self(term, [(0, len(term), kind)])

    def excerpt(self, result: Result) -> Result:
        text = self(result["text"], result["others"])
        spans = [
            {**span, "word": text[span["start"] : span["end"]], "meaning": self(span["meaning"] or "")}
            for span in result["spans"]
        ]
        return {**result, "text": text, "spans": spans}

    def _offensive(self, language: str) -> list[Sense]:
        glossary = self.glossaries.of(language)
        entries = (glossary.fallback.entries if glossary.fallback else {}) | glossary.entries
        return [own[0] for own in entries.values() if own[0].kind in OFFENSIVE_KINDS and own[0].use != "rarely"]

    def _make_finder(self, language: str) -> tuple[Featurizer, CountTable]:
        featurizer = FEATURIZER_OF_LANGUAGE[language]()
        return featurizer, own_terms(Glossary(self._offensive(language)), featurizer, guess=False)

    def _find(self, text: str) -> Sequence[tuple[int, int]]:
        places = []
        for language in ("en", "ja") if has_japanese(text) else ("en",):
            featurizer, terms = self._finder(language)
            encoded = featurizer.encode_texts([text])
            if len((matches := featurizer.match(encoded.inputs, terms)).first):
                tokens = encoded.offsets[0]
                places += [
                    (tokens[first][0], tokens[last][1]) for first, last in zip(matches.first, matches.last, strict=True)
                ]
        for word in _WORD.finditer(text):
            if (inner := self._inside.search(text, *word.span())) and not are_standard([word[0].lower()])[0]:
                places.append(inner.span())
        return places
