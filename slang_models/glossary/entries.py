"""A glossary's rows, one for each sense of a term, from the bundled files or from a user."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..modeling.text.seen_text import as_seen
from ..reading.columns import NoTextColumn, fold
from ..reading.streams import Source
from ..reading.texts import as_text, read_rows
from .wordings import parse_wordings

logger = logging.getLogger(__name__)
GLOSSARIES = Path(__file__).parent
KINDS = ("slang", "abbreviation", "contraction", "profanity", "slur")
USES = ("rarely", "often", "always")
LONGEST_TERM = 100
# It marks a table of candidates, where only the rows that were given a meaning are terms.
CANDIDATE_COLUMN = "candidate"
_OTHER_SEPARATORS = re.compile("[,;、，；｜\n]")
OwnGlossary = str | os.PathLike[str] | Mapping[str, Any] | Iterable[str]


class Sense(NamedTuple):
    """Any field but `term` may be empty. `plain`, `forms` and `cues` are lists, with bars between their items."""

    term: str
    meaning: str = ""
    kind: str = ""
    use: str = ""
    plain: str = ""
    forms: str = ""
    cues: str = ""


def read_bundled(language: str) -> list[Sense]:
    _, *lines = (GLOSSARIES / f"{language}.tsv").read_text(encoding="utf-8").splitlines()
    return [Sense(*line.split("\t")) for line in lines]


def read_own(own: OwnGlossary, kinds: Sequence[str] = KINDS) -> list[Sense]:
    """From a table, a list of terms, or a dict that gives each a meaning, a dict of columns or a list of those."""
    if isinstance(own, str | os.PathLike):
        return _read_table(Source(os.fspath(own), text_column="term", encoding_advice="Save it as UTF-8."), kinds)
    # Iterating a DataFrame would give the names of its columns.
    if not isinstance(own, Iterable) or hasattr(own, "columns"):
        raise TypeError(f"glossary must be a file's path, a dict or a list of terms, not {type(own).__name__}.")
    return list(_senses_of(own if isinstance(own, Mapping) else dict.fromkeys(own), kinds))


def _read_table(source: Source, kinds: Sequence[str]) -> list[Sense]:
    senses, names = [], set[str]()
    try:
        for place, term, others in read_rows(source):
            names.update(cells := {fold(name): cell for name, cell in others.items()})
            if CANDIDATE_COLUMN in cells and not _cell(cells.get("meaning") or ""):
                continue
            if (term := as_text(term, place)).strip() or any(cells.values()):
                senses.append(_sense(place, term, cells, kinds))
    except NoTextColumn as error:
        raise ValueError(f"{source} needs a header that names the column term.") from error
    if not senses and CANDIDATE_COLUMN in names:
        raise ValueError(f"{source} lists candidates, and none has a meaning yet. Type one for each real term.")
    if not senses:
        raise ValueError(f"{source} has no entries under a header with the column term.")
    if "meaning" not in names and (unread := names - set(Sense._fields)):
        logger.warning("%s has no column meaning, and its column %r is not read.", source, min(unread))
    return senses


def _senses_of(given: Mapping[str, Any], kinds: Sequence[str]) -> Iterator[Sense]:
    for term, value in given.items():
        place = f"The glossary's entry {term!r}"
        for sense in value if isinstance(value, list | tuple) else [value]:
            if isinstance(sense, Mapping) and (unknown := sense.keys() - set(Sense._fields)):
                raise ValueError(f"{place} has {min(unknown)!r}, which is none of {', '.join(Sense._fields[1:])}.")
            yield _sense(place, term, sense if isinstance(sense, Mapping) else {"meaning": sense}, kinds)


def _sense(place: str, term: object, cells: Mapping[str, Any], kinds: Sequence[str]) -> Sense:
    if not isinstance(term, str) or not 0 < len(term := " ".join(as_seen(term).split())) <= LONGEST_TERM:
        raise ValueError(f"{place} needs a term, which is a text of up to {LONGEST_TERM} characters.")
    fields = {name: _cell(cells[name]) for name in Sense._fields[1:] if cells.get(name) is not None}
    for name, choices in ("kind", kinds), ("use", USES):
        if fields.get(name):
            fields[name] = dict(zip(map(fold, choices), choices, strict=True)).get(given := fold(fields[name]), given)
            if fields[name] not in choices:
                raise ValueError(f"{place} has the {name} {fields[name]!r}, which is none of {', '.join(choices)}.")
    try:
        parse_wordings(fields.get("plain", ""), "en")
    except ValueError as error:
        raise ValueError(f"{place} has a fault in its plain words: {error}.") from error
    if "forms" in fields:
        fields["forms"] = _OTHER_SEPARATORS.sub("|", as_seen(fields["forms"]))
    return Sense(term, **fields)


def _cell(value: object) -> str:
    return "|".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip()


def items(cell: str) -> list[str]:
    return [item for item in map(str.strip, cell.split("|")) if item]
