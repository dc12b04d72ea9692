"""The spellings and inflections under which a glossary's term is found."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from ..modeling.text.scripts import STRETCH, fold_kana, shortenings

_PLAIN = str.maketrans("’‘ʼ´`-_~〜", "'''''    ")
_STRETCH = re.compile(rf"{STRETCH}|(?<=..)(\D)\2$|^ww$")
_MOST_CANDIDATES = 200
# An ending, and what may stand for it in the dictionary form. A doubled consonant before it is undone too.
_ENDINGS = {"'s": [""], "s": [""], "z": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "'d": [""]}
_ENDINGS |= {ending: ["ing", "", "e"] for ending in ("ing", "in", "in'")}
_COMPARATIVES = {"er": ["", "e"], "est": ["", "e"], "ier": ["y"], "iest": ["y"]}
_CONJUGATIONS = {
    "い": ["かっ", "かった", "く", "くて", "けれ", "さ", "すぎ", "すぎる", "そう", "っ", ""],
    "る": ["ら", "り", "れ", "ろ", "っ", "った", "って", "た", "て", "ろう", "られ", "れる", ""],
    "う": "わいえおっ",
    "く": "かきけこい",
    "ぐ": "がぎげごい",
    "す": "さしせそ",
    "つ": "たちてとっ",
    "ぬ": "なにねのん",
    "ぶ": "ばびべぼん",
    "む": "まみめもん",
}


def fold_width_and_case(term: str) -> str:
    return unicodedata.normalize("NFKC", term).casefold()


def plain_spelling(term: str) -> str:
    """The same in any case, width or kana, and with a hyphen or a space."""
    return " ".join(fold_kana(fold_width_and_case(term)).translate(_PLAIN).split())


def unstretched(spelling: str) -> Iterator[str]:
    """The spelling, and then with its runs of a letter cut to two and to one."""
    yield spelling
    if _STRETCH.search(spelling):
        yield from (shorter for shorter, _ in islice(shortenings(spelling, _STRETCH), _MOST_CANDIDATES))


def english_bases(spelling: str, *, comparative: bool = False) -> Iterator[str]:
    """What `spelling` could be a regular inflection of, in any one of its words."""
    words = spelling.split()
    for at, word in enumerate(words):
        for ending, replacements in (_COMPARATIVES if comparative else _ENDINGS).items():
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 2 and word[-2:] != "ss":
                single = [stem[:-1]] if stem[-1] == stem[-2] and ending not in "sz" else []
                for base in [stem + replacement for replacement in replacements] + single:
                    if len(base) > 2 or ending in ("s", "'s", "'d") or len(words) > 1:
                        yield " ".join([*words[:at], base, *words[at + 1 :]])


def japanese_inflections(term: str) -> list[str]:
    """The forms of a verb or adjective that a span may hold: ググる gives ぐぐっ, and エモい gives えもかっ."""
    stem = plain_spelling(term[:-1])
    return [stem + ending for ending in _CONJUGATIONS.get(term[-1], ()) if stem and len(stem + ending) > 1]
