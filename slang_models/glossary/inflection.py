"""The spellings and inflections under which a glossary's term is found."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice

from ..modeling.text.scripts import KANJI, STRETCH, fold_kana, shortenings
from .entries import Sense, items

_PLAIN = str.maketrans("’‘ʼ´`-_~〜", "'''''    ")
_STRETCH = re.compile(rf"{STRETCH}|(?<=..)(\D)\2$|^ww$")
_KANJI = re.compile(f"[{KANJI}]")
_MOST_CANDIDATES = 200
_DOUBLES_ITS_END = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][bdfgklmnprstvz]$")
_ONE_SYLLABLE = re.compile(r"[^aeiouy]*[aeiouy]+[^aeiouy]*")
CONJUGATIONS = {
    "い": ["かっ", "く", "けれ", "っ", ""],
    "る": ["ら", "り", "れ", "ろ", "っ", "ん", ""],
    "う": "わいえおっ",
    "く": "かきけこい",
    "ぐ": "がぎげごい",
    "す": "さしせそ",
    "つ": "たちてとっ",
    "ぬ": "なにねのん",
    "ぶ": "ばびべぼん",
    "む": "まみめもん",
}
# The labelling guide leaves these out of a span, but a user's model or rows may not.
_AUXILIARIES = ("た", "て", "さ", "すぎ", "すぎる", "そう")


class Closeness(IntEnum):
    """How a form comes from its entry. `INFLECTED` fits the part of speech of a meaning, and `GUESSED` may not."""

    TERM = 0
    LISTED = 1
    INFLECTED = 2
    GUESSED = 3
    WITH_AUXILIARY = 4


def fold_width_and_case(term: str) -> str:
    return term.lower() if term.isascii() else unicodedata.normalize("NFKC", term).lower()


def plain_spelling(term: str) -> str:
    """The same in any case, width or kana, and with a hyphen, a space or neither."""
    if term.isascii() and term.isalnum():
        return term.lower()
    return "".join(fold_kana(fold_width_and_case(term)).translate(_PLAIN).split()) or term


def unstretched(spelling: str) -> Iterator[str]:
    """The spelling, and then with its runs of a letter cut to two and to one."""
    yield spelling
    if _STRETCH.search(spelling):
        yield from (shorter for shorter, _ in islice(shortenings(spelling, _STRETCH), _MOST_CANDIDATES))


def listed_forms(senses: Sequence[Sense]) -> list[str]:
    """The term first."""
    forms = [senses[0].term, *(form for sense in senses if sense.forms for form in items(sense.forms))]
    return list(map(fold_width_and_case, forms))


def inflections(form: str, senses: Sequence[Sense]) -> Iterator[tuple[list[str], Closeness]]:
    """A meaning that starts with "to" is a verb's, and one with "a" or "an" a noun's."""
    verb = any(sense.meaning.startswith("to ") and sense.kind != "abbreviation" for sense in senses)
    if not form[-1].isascii():
        conjugated = [form[:-1] + ending for ending in CONJUGATIONS.get(form[-1], ()) if _has_stem(form, ending)]
        yield conjugated, Closeness.INFLECTED if verb or form[-1] in "いる" else Closeness.GUESSED
        yield [stem + ending for stem in conjugated for ending in _AUXILIARIES], Closeness.WITH_AUXILIARY
    elif form[-1].isalpha():
        noun = any(sense.meaning.startswith(("a ", "an ")) for sense in senses)
        yield plurals(form), Closeness.INFLECTED if noun or (verb and " " not in form) else Closeness.GUESSED
        first, space, rest = form.partition(" ")
        of_verb = with_endings(first, "ed", "ing", "in") + (plurals(first) if rest else [])
        yield [own + space + rest for own in of_verb], Closeness.INFLECTED if verb else Closeness.GUESSED
        if rest:
            yield with_endings(form, "ed", "ing", "in"), Closeness.GUESSED
        # After a verb or a noun, -er makes another word: a banger is no kind of bang.
        elif not verb and not noun:
            yield with_endings(form, "er", "est"), Closeness.GUESSED


def _has_stem(form: str, ending: str) -> bool:
    """One kana is too little, and so is one kanji with no ending."""
    return len(form) > 2 or bool(ending and _KANJI.match(form))


def plurals(word: str) -> list[str]:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return [f"{word}es"]
    if word[-1] == "y" and word[-2:-1] not in "aeiou":
        return [f"{word}s", f"{word[:-1]}ies"]
    return [f"{word}s", f"{word}es"] if word[-1] == "o" else [f"{word}s"]


def with_endings(word: str, *endings: str) -> list[str]:
    if len(word) < 3:
        return []
    if word[-1] == "e":
        return [(word if word[-2] in "eo" and ending[0] == "i" else word[:-1]) + ending for ending in endings]
    if word[-1] == "y" and word[-2] not in "aeiou":
        return [(word if ending[0] == "i" else f"{word[:-1]}i") + ending for ending in endings]
    stems = [word]
    if _DOUBLES_ITS_END.search(word, len(word) - 4):
        stems = [word + word[-1]] if _ONE_SYLLABLE.fullmatch(word) else [word + word[-1], word]
    return [stem + ending for stem in stems for ending in endings]
