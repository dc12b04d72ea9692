"""How English text splits into tokens, and the one form that stands for all the spellings of a token.

Checkpoints hold hashes of these forms: a change to a form needs a new format version.
"""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum

from ..text.scripts import STRETCH, shortenings

# Chinese, Japanese and Korean put no space before a Latin word.
_UNSPACED = r"\u3005-\u3007\u3040-\u9fff\uac00-\ud7a3\uff66-\uff9f\p{Han}"
_LETTERS = rf"[\p{{L}}\p{{N}}&&[^{_UNSPACED}]][\p{{L}}\p{{N}}\u0300-\u036f\p{{Mc}}&&[^{_UNSPACED}]]*+"
_APOSTROPHE = "['’‘ʼ´`]"
_CLITIC = r"(?:s|m|d|re|ve|ll)(?![\p{L}\p{N}])"
# In Oniguruma's syntax, for lower-case text. Look-aheads are bounded, so that time is linear in any text.
TOKEN_PATTERN = "|".join(
    [
        r"[a-z]++(?!\S)",
        r"(?:https?://|www\.)\S++",
        r"[a-z0-9](?>[a-z0-9._+-]{0,63})@[a-z0-9-]++(?:\.[a-z]{2,24})++",
        r"(?:(?>[a-z0-9-]{1,63})\.){1,4}(?:com|org|net|edu|gov|io)\b(?:/\S*+)?",
        r"(?<![\p{L}\p{N}])(?:[@#]|/?[ru]/)[\p{L}\p{N}_]++",
        r"(?<!\S)/[a-z]{1,3}(?![\p{L}\p{N}/])",
        r"\d++(?:[.,:/]\d++)++",
        r"(?<!\*)[a-z]\*\*++(?![\p{L}\p{N}])",
        rf"(?<=[\p{{L}}\p{{N}}]){_APOSTROPHE}{_CLITIC}",
        rf"{_LETTERS}(?:(?:\*++|_++|{_APOSTROPHE}(?!{_CLITIC})){_LETTERS})*+",
        rf"[\p{{L}}\p{{N}}&&[{_UNSPACED}]]++",
        r"([\p{P}\p{S}])\1*+",
    ]
)

_PLAIN_QUOTES = str.maketrans("’‘ʼ´`“”", "'''''\"\"")
_ADDRESS = re.compile(r"https?://|www\.|.*\w\.(?:com|org|net|edu|gov|io)\b|.+@.+\.")
_HANDLE = re.compile(r"(?:@|/?[ru]/)\w")
_STRETCH, _FINAL_DOUBLE = re.compile(STRETCH), re.compile(r"(.)\1\Z", re.DOTALL)
_INFLECTION = re.compile(r"(?<=\w{3})(?:ings?|in|ed|ers?|iest|est|ies|ied|ier|es|[szy]|ie|e)$")
DOUBLE_LETTER = re.compile(r"([a-z])\1")
HIDDEN_FORMS = _ADDRESS_FORM, _HANDLE_FORM = "http://", "@user"
_LONGEST_FORM = 100
_MOST_STRETCHES = 4
# A doubled letter is kept unless the single one makes a far commoner word: "good", not "god"; "so", not "soo".
_RANK_COST_OF_SINGLE_LETTER = 20

Rank = Callable[[str], int | None]


class Shape(IntEnum):
    NONE = 0
    LOWER = 1
    TITLE = 2
    UPPER = 3
    MIXED = 4
    NUMBER = 5
    SYMBOL = 6
    ADDRESS = 7
    HASHTAG = 8


def plain_form(token: str) -> str:
    """Fold case, width and quotes, and hide addresses and handles."""
    if token.isascii() and token.isalnum():
        return token.lower()
    form = unicodedata.normalize("NFKC", token.translate(_PLAIN_QUOTES)).lower()
    if _ADDRESS.match(form[:_LONGEST_FORM]):
        return _ADDRESS_FORM
    return _HANDLE_FORM if _HANDLE.match(form) else form


def is_stretched(form: str) -> bool:
    return _STRETCH.search(form) is not None


def unstretch(form: str, rank: Rank) -> str:
    """Undo stretching, as in "lollll" and "lmaoo". `rank` gives a known form's place by frequency."""
    runs = _STRETCH if is_stretched(form) else _FINAL_DOUBLE
    if runs is _FINAL_DOUBLE and (len(form) < 4 or form[-1] != form[-2] or form.isdigit() or rank(form) is not None):
        return form
    candidates = shortenings(form, runs) if len(runs.findall(form)) <= _MOST_STRETCHES else ()
    known = [
        (place * _RANK_COST_OF_SINGLE_LETTER ** lengths.count(1), candidate)
        for candidate, lengths in candidates
        if (place := rank(candidate)) is not None
    ]
    return min(known)[1] if known else _STRETCH.sub(r"\1", form)


def stem(form: str) -> str:
    """A crude stem, the same for "ghost", "ghosted" and "ghostin"."""
    base = _INFLECTION.sub("", form)
    return base[:-1] if len(base) > 3 and base[-1] == base[-2] else base


def shape(token: str, form: str) -> Shape:
    if form.isalpha() and token.islower():
        return Shape.LOWER
    if form in HIDDEN_FORMS:
        return Shape.ADDRESS
    if form.startswith("#") and len(form) > 1:
        return Shape.HASHTAG
    if not any(map(str.isalpha, form)):
        return Shape.NUMBER if form[0].isdigit() else Shape.SYMBOL
    if token.isupper():
        return Shape.UPPER
    if token[1:] != token[1:].lower():
        return Shape.MIXED
    return Shape.TITLE if token[0].isupper() else Shape.LOWER
