"""A text as a person sees it, and the way back to offsets in the text as given."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from html.entities import name2codepoint

from .encoded_texts import LazyOffsets, Offsets

# Unicode's default ignorable code points: joiners, marks of direction, fillers, variation selectors and tags.
_INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_TERMINAL_CODE = r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\a\x1b]{0,2048}(?:\a|\x1b\\)|\(B)"
_IRC_CODE = r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|[\x02\x0f\x1d\x1f]"
# Reddit's exports escape an entity twice.
_ENTITY_NAMES = "|".join([*name2codepoint, "apos"])
_ENTITY = f"&(?:amp;){{0,2}}(?P<entity>#[0-9]{{1,7}}|#[xX][0-9a-fA-F]{{1,6}}|{_ENTITY_NAMES});"
_MARKUP = re.compile(f"{_INVISIBLE}+|{_TERMINAL_CODE}|{_IRC_CODE}|{_ENTITY}|<(?:br|BR) ?/?>")

_LOOKALIKES, _LATIN = "аеорсухіјѕԁһАВЕКМНОРСТУХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsdhABEKMHOPCTYXIJSoABEZHIKMNOPTYX"
_TO_LATIN = str.maketrans(_LOOKALIKES, _LATIN)
_ANY_LOOKALIKE = re.compile(f"[{_LOOKALIKES}]")
_LOOKALIKES_IN_A_LATIN_WORD = re.compile(f"(?<=[A-Za-z])[{_LOOKALIKES}]+|[{_LOOKALIKES}]{{1,20}}(?=[A-Za-z])")


def as_seen(text: str) -> str:
    """Drop invisible characters and colour codes, read HTML entities, and make Latin words wholly Latin."""
    if text.isascii() and text.isprintable() and "&" not in text and "<" not in text:
        return text
    text = _MARKUP.sub(_shown, text)
    if text.isascii() or not _ANY_LOOKALIKE.search(text):
        return text
    return _LOOKALIKES_IN_A_LATIN_WORD.sub(lambda match: match[0].translate(_TO_LATIN), text)


def _shown(markup: re.Match[str]) -> str:
    """One character, or none."""
    if markup[0][0] == "<":
        return " "
    if not markup["entity"]:
        return ""
    character = html.unescape(f"&{markup['entity']};")
    return "" if _MARKUP.match(character) else character


def as_given(text: str, offsets: Offsets) -> Offsets:
    """Turn offsets in `as_seen(text)` into offsets in `text`. A token takes in only the markup that is inside it."""
    starts, ends, lost = [], [], [0]
    for markup in _MARKUP.finditer(text):
        starts.append(markup.start() - lost[-1])
        ends.append(starts[-1] + len(_shown(markup)))
        lost.append(markup.end() - ends[-1])
    if not starts:
        return offsets
    return [
        (start + lost[bisect_right(ends, start)], end + lost[bisect_left(starts, end)]) if end else (0, 0)
        for start, end in offsets
    ]


def given_offsets(texts: Sequence[str], find_seen: Callable[[int], Offsets]) -> LazyOffsets:
    """`as_given` for each text, when it is asked for."""
    return LazyOffsets(len(texts), lambda index: as_given(texts[index], find_seen(index)))
