"""The column `plain`: wordings that can stand for a term, each perhaps only beside certain words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..modeling.text.scripts import KANJI

DELETE, LEAVE = "-", "="
WORD_CLASSES = {
    "DET": "a an the my your ur yo his her its our their this these those some any every each another no whose",
    "SUBJECT": "i you u he she we they it who y'all",
    "PLURAL": "you u we they y'all people these those",
    "OBJECT": "me you u ya him her it us them em y'all",
    "BE": "be am is are r was were been being isn't aren't wasn't weren't ain't i'm you're they're we're he's she's "
    "it's that's there's what's who's",
    "HAVE": "have has had having haven't hasn't hadn't i've you've we've they've could've would've should've",
    "MODAL": "will would can could should must might may won't wouldn't can't cannot couldn't shouldn't don't doesn't "
    "didn't i'll you'll they'll let's gonna wanna gotta",
    "PREP": "about after against at by for from in into like of on over through to with without",
    "PARTICLE": "up down out off over around away back",
    "DEGREE": "so too very pretty really super quite kinda absolutely totally extremely more most less how "
    "kind_of sort_of",
    "CONJ": "and but or so because cause cuz if when though tho while since",
}
_ALTERNATIVE = re.compile(r"([^\[\]]+?)\s*(?:\[([^\[\]]+)\])?")
_PATTERN = re.compile(r"([^~{}]*)(?:~|\{([^{}]+)\})([^~{}]*)")
_STOP, _FILLER = r"[^\w\s'*%$/&-]|\n|\s-", r"(?:lol|lmf?ao|haha|bro|tho|though|tbh|ngl|imo|fr)"
# In Japanese, a space or laughter ends a clause too.
_EDGES = {
    "en": {"^": rf"(?:^|{_STOP}|\b{_FILLER}\b)", "$": rf"(?:$|{_STOP}|\b{_FILLER}\b)"},
    "ja": {"^": r"(?:^|\W)", "$": r"(?:$|\W|w|笑|草)", "WORD": rf"[{KANJI}ァ-ヺa-vx-z0-9]"},
}


class Surroundings(NamedTuple):
    """A span's word, and the text on both sides of it, all in lower case and normal width."""

    before: str
    word: str
    after: str


class Pattern(NamedTuple):
    """`forms` are the spellings of the span that it is for, or none for any."""

    before: re.Pattern[str]
    forms: frozenset[str]
    after: re.Pattern[str]

    def fits(self, place: Surroundings) -> bool:
        is_its_form = not self.forms or place.word in self.forms
        return bool(is_its_form and self.after.match(place.after) and self.before.search(place.before))


@lru_cache(maxsize=20_000)
def parse_wordings(cell: str, language: str) -> list[tuple[str, list[Pattern]]]:
    wordings = []
    for alternative in filter(None, map(str.strip, cell.split("|"))):
        if not (match := _ALTERNATIVE.fullmatch(alternative)):
            raise ValueError(f"{alternative!r} must be words, and then perhaps patterns in square brackets")
        wordings.append((match[1], [pattern(own, language) for own in match[2].split(",")] if match[2] else []))
    return wordings


def fitting_wordings(cell: str, language: str, place: Surroundings) -> Iterator[tuple[str, bool]]:
    """Each in turn, and whether it was written for this very spelling, so that it needs no inflecting."""
    for wording, patterns in parse_wordings(cell, language):
        if (found := next((own for own in patterns if own.fits(place)), None)) or not patterns:
            if wording == LEAVE:
                return
            yield wording, bool(found and found.forms)


@lru_cache(maxsize=20_000)
def pattern(written: str, language: str = "en") -> Pattern:
    if not (match := _PATTERN.fullmatch(written.strip())):
        raise ValueError(f"the pattern {written.strip()!r} needs one ~, or forms in braces, to stand for the term")
    before, after = (r"\s*".join(_word(own, language) for own in match[side].split()) for side in (1, 3))
    gap = r"[ \t]*" if language == "en" else ""
    forms = frozenset(map(str.strip, match[2].lower().split("/"))) if match[2] else frozenset()
    return Pattern(re.compile(before and rf"{before}{gap}\Z"), forms, re.compile(after and gap + after))


def _word(written: str, language: str) -> str:
    choices = []
    for choice in written.split("/"):
        if choice in _EDGES[language]:
            choices.append(_EDGES[language][choice])
        elif language == "ja":
            choices.append(re.escape(choice.lower()))
        else:
            choices.append(
                rf"(?<![\w'])(?:{'|'.join(map(_spelling, WORD_CLASSES.get(choice, choice).split()))})(?![\w'])"
            )
    return f"(?:{'|'.join(choices)})"


def _spelling(word: str) -> str:
    """A star stands for the start of a word, and `_` for a space. An apostrophe may be left out, as people do."""
    if word.startswith("*"):
        return rf"[\w']{{1,30}}{re.escape(word[1:].lower())}"
    return re.escape(word.lower()).replace("'", "'?").replace("_", " ")
