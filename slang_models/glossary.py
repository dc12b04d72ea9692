"""Short plain meanings of slang terms."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .inflection import english_bases, fold_width_and_case, japanese_inflections, plain_spelling, unstretched
from .reading.columns import fold
from .reading.formats import place
from .reading.streams import Source
from .reading.texts import read_records

GLOSSARIES = Path(__file__).with_name("glossaries")
OwnGlossary = str | os.PathLike[str] | Mapping[str, str]
_LONGEST_TERM = 100


class Entry(NamedTuple):
    term: str
    meaning: str


class Glossary:
    """Looks a span up across case, width, kana, stretching and regular inflection, and nothing looser.

    Args:
        entries: A term, its meaning, and its other forms between bars.
        fallback: Asked for what `entries` lack.
    """

    def __init__(self, entries: Iterable[tuple[str, str, str]], fallback: "Glossary | None" = None) -> None:
        listed = [(Entry(term, meaning), forms) for term, meaning, forms in entries]
        # Hiragana and katakana spellings of one sound can be two terms.
        self._exact = {fold_width_and_case(entry.term): entry for entry, _ in listed}
        # Later spellings win: a term over another's listed form, and that over an inflection.
        self._entries = {form: entry for entry, _ in listed for form in japanese_inflections(entry.term)}
        self._entries |= {plain_spelling(form): entry for entry, forms in listed for form in forms.split("|") if form}
        self._entries |= {plain_spelling(entry.term): entry for entry, _ in listed}
        self._fallback = fallback
        self.look_up = lru_cache(maxsize=50_000)(self._look_up)

    def meaning(self, word: str) -> str | None:
        entry = self.look_up(word) if len(word) <= _LONGEST_TERM else None
        return entry and entry.meaning

    def _look_up(self, word: str) -> Entry | None:
        found = self._exact.get(fold_width_and_case(word)) or next(filter(None, self._candidates(word)), None)
        return self._fallback.look_up(word) if self._fallback and not found else found

    def _candidates(self, word: str) -> Iterator[Entry | None]:
        spellings = list(unstretched(plain_spelling(word[:_LONGEST_TERM])))
        for spelling in spellings:
            for form in (spelling, spelling.strip("'!?.ーっ"), spelling.replace(" ", "")):
                yield self._entries.get(form)
        for spelling in spellings:
            yield from map(self._entries.get, english_bases(spelling))
            # After a verb or a noun, -er makes another word: a banger is no kind of bang.
            comparatives = filter(None, map(self._entries.get, english_bases(spelling, comparative=True)))
            yield from (entry for entry in comparatives if not entry.meaning.startswith(("to ", "a ", "an ")))


@cache
def bundled_glossary(language: str) -> Glossary:
    with (GLOSSARIES / f"{'ja' if language == 'ja' else 'en'}.tsv").open(encoding="utf-8", newline="") as lines:
        _, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return Glossary((term, meaning, forms) for term, meaning, forms in rows)


def read_glossary(own: OwnGlossary) -> list[tuple[str, str, str]]:
    """The entries of a dict of meanings by term, or of a table with `term`, `meaning` and, if it likes, `forms`."""
    if isinstance(own, Mapping):
        return [(term, meaning, "") for term, meaning in own.items() if term]
    entries, source = [], Source(os.fspath(own), text_column="term", encoding_advice="Save it as UTF-8.")
    for number, fields in read_records(source, ("meaning",)):
        cells = {fold(name): "" if value is None else str(value).strip() for name, value in fields.items()}
        if not cells.get("term") or not cells.get("meaning"):
            raise ValueError(f"{place(number, source)} needs a term and a meaning, under a header that names them.")
        entries.append((cells["term"], cells["meaning"], cells.get("forms", "")))
    if not entries:
        raise ValueError(f"{source} has no entries under a header with term and meaning.")
    return entries
