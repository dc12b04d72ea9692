"""From the words of a span to its glossary entry."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any

from ..modeling.text.featurizer import TokenCache
from .entries import LONGEST_TERM, Sense, read_bundled
from .inflection import Closeness, fold_width_and_case, inflections, listed_forms, plain_spelling, unstretched

Entry = list[Sense]


class Glossary:
    """Looks a span up across case, width, kana, hyphens, stretching and regular inflection, and nothing looser.

    Args:
        senses: Those of one term make an entry, in their order.
        fallback: Asked for what `senses` lack, or match less closely.
    """

    def __init__(self, senses: Iterable[Sense], fallback: "Glossary | None" = None) -> None:
        # Hiragana and katakana spellings of one sound can be two terms.
        self.entries: dict[str, Entry] = {}
        for sense in senses:
            self.entries.setdefault(fold_width_and_case(sense.term), []).append(sense)
        self.fallback = fallback

    def __getstate__(self) -> dict[str, Any]:
        return {"entries": self.entries, "fallback": self.fallback}

    def look_up(self, word: str) -> Entry | None:
        """The closest match in either glossary. Where both have its term, this one's entry."""
        return self._found[word] if len(word) <= LONGEST_TERM else None

    @cached_property
    def _found(self) -> TokenCache:
        return TokenCache(self._look_up)

    def _look_up(self, word: str) -> Entry | None:
        glossaries, term = (
            [self, self.fallback] if self.fallback else [self],
            fold_width_and_case(word).replace("’", "'"),
        )
        if not any(term in glossary.entries for glossary in glossaries):
            for spelling in _spellings(word):
                if found := [match for own in glossaries if (match := own._forms[spelling[0]].get(spelling))]:
                    term = min(found, key=lambda match: match[0])[1]
                    break
        return self.entries.get(term) or glossaries[-1].entries.get(term)

    @cached_property
    def _forms(self) -> TokenCache:
        """For each first letter, its spellings and their terms. All the letters at once would slow the first call."""
        listed: dict[str, list[tuple[str, str]]] = {}
        for term, entry in self.entries.items():
            for form in listed_forms(entry):
                listed.setdefault(_bare(form)[0], []).append((form, term))

        def spellings_of(letter: str) -> dict[str, tuple[Closeness, str]]:
            found = [
                (closeness, term, spelling)
                for form, term in listed.get(letter, ())
                for spellings, closeness in (
                    ([form], Closeness.TERM if form == term else Closeness.LISTED),
                    *inflections(form, self.entries[term]),
                )
                for spelling in spellings
            ]
            # Without its apostrophe, "dude's" is less likely than the plural of "dude".
            found = [
                (max(close, Closeness.GUESSED) if own.endswith("'s") else close, term, own)
                for close, term, own in found
            ]
            return {_bare(own): (closeness, term) for closeness, term, own in sorted(found, reverse=True)}

        return TokenCache(spellings_of)


def _spellings(word: str) -> Iterator[str]:
    for spelling in unstretched(plain_spelling(word)):
        alone = spelling.removesuffix("'s").removesuffix("'d").strip("'!?.ーっ")
        yield from map(_bare, filter(None, (spelling, alone)))


def _bare(form: str) -> str:
    return plain_spelling(form).replace("'", "") or form


@cache
def bundled_glossary(language: str) -> Glossary:
    return Glossary(read_bundled("ja" if language == "ja" else "en"))
