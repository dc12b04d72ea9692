"""Short plain meanings of slang terms."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..modeling.text.seen_text import as_seen
from ..reading.columns import fold
from ..reading.streams import Source
from ..reading.texts import read_rows
from .inflection import english_bases, fold_width_and_case, japanese_inflections, plain_spelling, unstretched

GLOSSARIES = Path(__file__).parent
OwnGlossary = str | os.PathLike[str] | Mapping[str, str]
_LONGEST_TERM = 100


class Entry(NamedTuple):
    term: str
    meaning: str


class Glossary:
    """Looks a span up across case, width, kana, stretching and regular inflection, and nothing looser.

    Args:
        entries: A term, its meaning, and its other forms between bars.
        fallback: Asked for what `entries` lack, or match less closely.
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

    @cached_property
    def look_up(self) -> Callable[[str], Entry | None]:
        return lru_cache(maxsize=50_000)(self._look_up)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "look_up"}

    def meaning(self, word: str) -> str | None:
        entry = self.look_up(word) if len(word) <= _LONGEST_TERM else None
        return entry and entry.meaning

    def _look_up(self, word: str) -> Entry | None:
        """The closest match in either glossary. Where both have its term, this one's meaning."""
        glossaries = [self, self._fallback] if self._fallback else [self]
        exact = (glossary._exact.get(fold_width_and_case(word)) for glossary in glossaries)
        looser = chain.from_iterable(zip(*(glossary._candidates(word) for glossary in glossaries), strict=True))
        found = next(filter(None, chain(exact, looser)), None)
        return found and self._exact.get(fold_width_and_case(found.term), found)

    def _candidates(self, word: str) -> Iterator[Entry | None]:
        spellings = list(unstretched(plain_spelling(word[:_LONGEST_TERM])))
        for spelling in spellings:
            for form in (spelling, spelling.strip("'!?.ーっ"), spelling.replace(" ", "")):
                yield self._entries.get(form)
        for spelling in spellings:
            yield from map(self._entries.get, english_bases(spelling))
            # After a verb or a noun, -er makes another word: a banger is no kind of bang.
            for entry in map(self._entries.get, english_bases(spelling, comparative=True)):
                yield None if entry and entry.meaning.startswith(("to ", "a ", "an ")) else entry


@cache
def bundled_glossary(language: str) -> Glossary:
    with (GLOSSARIES / f"{'ja' if language == 'ja' else 'en'}.tsv").open(encoding="utf-8", newline="") as lines:
        _, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return Glossary((term, meaning, forms) for term, meaning, forms in rows)


class Glossaries:
    """The glossary of each language, with a user's `own` entries before the bundled ones."""

    def __init__(self, own: OwnGlossary | None = None) -> None:
        self._own = None if own is None else read_glossary(own)
        self._made: dict[str, Glossary] = {}

    def of(self, language: str) -> Glossary:
        if self._own is None:
            return bundled_glossary(language)
        if language not in self._made:
            self._made[language] = Glossary(self._own, bundled_glossary(language))
        return self._made[language]

    def look_up(self, language: str, word: str) -> Entry | None:
        """A text may have spans from the other language's model too."""
        word, other = as_seen(word), "en" if language == "ja" else "ja"
        return self.of(language).look_up(word) or self.of(other).look_up(word)


def read_glossary(own: OwnGlossary) -> list[tuple[str, str, str]]:
    """The entries of a dict of meanings by term, or of a table with `term`, `meaning` and, if it likes, `forms`."""
    if isinstance(own, Mapping):
        return [(term, meaning, "") for term, meaning in own.items() if term]
    entries, source = [], Source(os.fspath(own), text_column="term", encoding_advice="Save it as UTF-8.")
    for place, term, others in read_rows(source):
        fields = others | {"term": term}
        cells = {fold(name): "" if value is None else str(value).strip() for name, value in fields.items()}
        if not cells.get("term") or not cells.get("meaning"):
            raise ValueError(f"{place} needs a term and a meaning, under a header that names them.")
        entries.append((cells["term"], cells["meaning"], cells.get("forms", "")))
    if not entries:
        raise ValueError(f"{source} has no entries under a header with term and meaning.")
    return entries
