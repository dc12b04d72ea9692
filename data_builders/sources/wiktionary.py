"""Wiktionary's English words: their example sentences, and what kinds of sense each has."""

import html
import json
import re
from collections.abc import Iterator
from enum import IntFlag

from ..files import SourceFiles

_LABELS = re.compile(r"(?:\([^)]*\)\s*)+")
_FORM_OF = re.compile(
    r"(?:plural|participle|past|tense|person singular.*|comparative|superlative|alternative \w+)"
    r"(?: form)? of ([a-z]+)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+(?:[*']+\w*)*")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)?$")


class Senses(IntFlag):
    """What kinds of sense a word has. An inflected form has its lemma's senses too."""

    LISTED = 1
    STANDARD = 2
    SLANG = 4
    VULGAR = 8
    INFORMAL = 16
    INTERNET = 32
    MOSTLY_NONSTANDARD = 64
    INFLECTED = 128


_KIND_OF_LABEL = {
    "slang": Senses.SLANG,
    "vulgar": Senses.VULGAR,
    "informal": Senses.INFORMAL,
    "colloquial": Senses.INFORMAL,
    "internet": Senses.INTERNET,
}


class Wiktionary:
    def __init__(self, files: SourceFiles) -> None:
        self.examples: list[str] = []
        definitions: dict[str, list[str]] = {}
        for content in files.archive_members("wiktionary"):
            for word, entry in json.loads(content).items():
                for etymology in entry["etymologies"]:
                    for sense in (sense for part in etymology["partsOfSpeech"] for sense in part["senses"]):
                        definitions.setdefault(word.lower(), []).append(sense["sense"])
                        self.examples.extend(map(html.unescape, sense["examples"]))
        self.senses = {word: _summarise(list(_kinds(word, definitions))) for word in definitions}

    def span_type(self, span: str) -> str:
        """`NEW_SENSE` if every word of the span has a standard sense, else `NEW_WORD`."""
        words = [_CLITIC.sub("", word) for word in _WORD.findall(span.lower().replace("’", "'"))]
        standard = words and all(self.senses.get(word, 0) & Senses.STANDARD for word in words)
        return "NEW_SENSE" if standard else "NEW_WORD"


def _kinds(word: str, definitions: dict[str, list[str]], *, follow_lemma: bool = True) -> Iterator[int]:
    """The kind of each sense. "Plural of x" is no sense of its own: it stands for those of x."""
    for definition in definitions[word]:
        labels = match[0].lower() if (match := _LABELS.match(definition)) else ""
        kind = sum({flag.value for label, flag in _KIND_OF_LABEL.items() if label in labels})
        form_of = _FORM_OF.search(definition[len(labels) :][:80])
        if not kind and form_of and form_of[1] in definitions:
            if follow_lemma:
                lemma_kinds = _kinds(form_of[1], definitions, follow_lemma=False)
                yield from (lemma_kind | Senses.INFLECTED.value for lemma_kind in lemma_kinds)
        else:
            yield kind or Senses.STANDARD.value


def _summarise(kinds: list[int]) -> int:
    flags = Senses.LISTED.value
    for kind in kinds or [Senses.STANDARD.value]:
        flags |= kind
    if 2 * sum(not kind & Senses.STANDARD.value for kind in kinds) > len(kinds):
        flags |= Senses.MOSTLY_NONSTANDARD.value
    return flags
