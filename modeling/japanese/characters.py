"""How Japanese text splits into character tokens, and their normal forms.

Checkpoints hold hashes of these forms: a change to a form needs a new format version.
"""

import re
import unicodedata
from enum import IntEnum, IntFlag

# In Oniguruma's syntax. An address or handle is one token, and a character keeps its voicing marks.
TOKEN_PATTERN = "|".join(
    [
        r"https?://[!-~]++",
        r"(?<![A-Za-z0-9])www\.[A-Za-z0-9][!-~]++",
        r"@[A-Za-z0-9_]++",
        r"[^\s\p{Z}\p{C}\p{M}][\u3099\u309aﾞﾟ]?",
    ]
)
# A text with none of these has no token of more than one character.
MAY_JOIN = re.compile(r"://|www\.|[@\u3099\u309aﾞﾟ]")
ADDRESS = "〠"


class Script(IntEnum):
    NONE = 0
    HIRAGANA = 1
    KATAKANA = 2
    KANJI = 3
    LOWER = 4
    UPPER = 5
    DIGIT = 6
    SYMBOL = 7


class Place(IntFlag):
    """Where a character stands in its word and line."""

    STARTS_WORD = 1
    ENDS_WORD = 2
    AFTER_SPACE = 4
    BEFORE_SPACE = 8
    UNKNOWN_WORD = 16


NUM_PLACES = 32


def normal_form(token: str) -> str:
    """Exactly one character, so that offsets survive normalisation: "ｶﾞ" gives "ガ", and "㍿" stays as it is."""
    if len(token) > 1 and token.isascii():
        return ADDRESS
    form = unicodedata.normalize("NFKC", token).lower()
    return form if len(form) == 1 else token[0]


def script(token: str) -> Script:
    form = normal_form(token)
    name = unicodedata.name(form, "")
    if name.startswith("HIRAGANA"):
        return Script.HIRAGANA
    if name.startswith("KATAKANA") and form.isalpha():
        return Script.KATAKANA
    if name.startswith(("CJK", "IDEOGRAPHIC ITERATION")):
        return Script.KANJI
    if form.isalpha():
        return Script.UPPER if token.isupper() else Script.LOWER
    return Script.DIGIT if form.isdigit() else Script.SYMBOL
