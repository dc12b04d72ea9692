"""Chooses the wording of each span of a text, and gives it the span's case."""

import re
from collections.abc import Iterable, Iterator

from ...modeling.text.seen_text import as_seen
from ..entries import Sense
from ..inflection import fold_width_and_case
from ..wordings import DELETE, Surroundings, fitting_wordings
from . import english, japanese

_REACH = 60
# A part of a handle, hashtag, address or file name is a name, and so is a word that is quoted alone.
_IN_A_NAME_BEFORE = re.compile(r"(?:[#@$_=\\]|\b[ru]/|(?://|www\.)[!-~]*)\Z")
_IN_A_NAME_AFTER = re.compile(r"[_@]|\.(?:com|net|org|gg|io|tv|jp|exe|png|jpg|gif|txt)\b")
_QUOTES = ('""', "''", "“”", "「」", "『』", "``", "::")
_SENTENCE_START = re.compile(r"(?:^|[.!?\n])[\W_]*\Z")
_CLITIC = re.compile(r"(?<=\w\w)['’][sS]\Z")


def plain_wordings(text: str, spans: Iterable[tuple[int, int, Sense | None]], language: str) -> Iterator[str | None]:
    """For each span in turn, its plain words, or None if it has none that are safe there."""
    before, done = "", 0
    for start, end, sense in spans:
        before = (before + as_seen(text[max(done, start - _REACH) : start]))[-_REACH:]
        word, after = as_seen(text[start:end]), as_seen(text[end : end + _REACH])
        yield (wording := _wording(sense, before, word, after, language) if sense and sense.plain else None)
        # The next span is fitted to the words that it will stand beside.
        before, done = before + (word if wording is None else wording), end


def _wording(sense: Sense, before: str, word: str, after: str, language: str) -> str | None:
    clitic = "" if "'" in sense.term or not (found := _CLITIC.search(word)) else found[0]
    parts = (before, word.removesuffix(clitic), clitic + after)
    place = Surroundings(*(fold_width_and_case(part).replace("’", "'") for part in parts))
    if before[-1:] + after[:1] in _QUOTES or _IN_A_NAME_BEFORE.search(place.before) or _IN_A_NAME_AFTER.match(after):
        return None
    # In the middle of a sentence, a capital on a word that isn't always slang marks a name.
    if (
        sense.use != "always"
        and word.isascii()
        and word.istitle()
        and len(word) > 1
        and not _SENTENCE_START.search(before)
    ):
        return None
    grammar = japanese if language == "ja" else english
    for wording, is_final in fitting_wordings(sense.plain, "ja" if language == "ja" else "en", place):
        if (fitted := grammar.fit("" if wording == DELETE else wording, sense, place, is_final=is_final)) is not None:
            return _in_its_case(fitted, sense, *parts) + clitic
    return None


def _in_its_case(wording: str, sense: Sense, before: str, word: str, after: str) -> str:
    """Initials are in capitals anywhere, so they take the case of their sentence."""
    are_initials = sense.kind == "abbreviation" or sum(map(str.isalpha, word)) < 3
    if word.isupper() and len(word) > 1 and (not are_initials or (before + after).upper() == before + after):
        return wording.upper()
    is_capitalised = word[:1].isupper() and (word[1:2].islower() or _SENTENCE_START.search(before))
    return wording[:1].upper() + wording[1:] if is_capitalised else wording
