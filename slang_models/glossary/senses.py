"""Chooses which of a term's senses a text uses, by the cues that the glossary gives each."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..modeling.english.spelling import stem
from .entries import Sense, items
from .inflection import Closeness, fold_width_and_case, inflections

_REACH = 150
_WORD = re.compile("[a-z0-9]+")
_CLAUSE_END = re.compile(r"[^\w\s'*%$/&-]+")
_SPACE_BESIDE_JAPANESE = re.compile(r" (?=[^ -~])|(?<=[^ -~]) ")
_LONGEST_FUNCTION_WORD = 4
# What counts for a sense: each side of a pattern, a cue word, a word of its meaning, an ending of its part of speech,
# and coming first.
_BESIDE, _AT_AN_EDGE, _CUE_WORD, _MEANING_WORD, _ENDING, _FIRST = 3.0, 1.5, 1.0, 0.5, 4.0, 1.25


class _Cues(NamedTuple):
    """`patterns` has a weight for what must stand before the term and after it, and `sizes` the lengths of those."""

    patterns: dict[tuple[str, str], float]
    sizes: set[tuple[int, int]]
    words: dict[str, float]
    phrases: list[str]
    inflected: set[str]


def choose_sense(senses: Sequence[Sense], text: str, start: int, end: int) -> Sense:
    """The first sense is the commonest, so another needs more of its cues around `text[start:end]`."""
    if len(senses) == 1:
        return senses[0]
    before, after = _spaced(f".{text[max(start - _REACH, 0) : start]}"), _spaced(f"{text[end : end + _REACH]}.")
    form, around = fold_width_and_case(text[start:end]), f"{before} {after}"
    words = set(map(_stem, around.split()))

    def evidence(sense: Sense) -> float:
        patterns, sizes, weights, phrases, inflected = _cues_of(sense)
        sides = {(before[-left:] if left else "", after[:right]) for left, right in sizes}
        total = sum(map(patterns.__getitem__, sides & patterns.keys()))
        total += sum(map(weights.__getitem__, words & weights.keys())) + _CUE_WORD * sum(
            own in around for own in phrases
        )
        return total + _ENDING * (form in inflected) + _FIRST * (sense is senses[0])

    return max(senses, key=evidence)


def _spaced(text: str) -> str:
    """A space on both sides of each English word, and a full stop for whatever ends a clause."""
    words = _CLAUSE_END.sub(" . ", fold_width_and_case(text).replace("’", "'")).replace("'", "").split()
    spaced = f" {' '.join(words)} "
    return spaced if spaced.isascii() else _SPACE_BESIDE_JAPANESE.sub("", spaced)


_stem = lru_cache(maxsize=20_000)(stem)


@lru_cache(maxsize=20_000)
def _cues_of(sense: Sense) -> _Cues:
    telling = [word for word in _WORD.findall(sense.meaning.lower()) if len(word) > _LONGEST_FUNCTION_WORD]
    forms = inflections(fold_width_and_case(sense.term), [sense])
    inflected = {form for some, closeness in forms if closeness is Closeness.INFLECTED for form in some}
    found = _Cues({}, set(), dict.fromkeys(map(_stem, telling), _MEANING_WORD), [], inflected)
    for cue in items(sense.cues):
        left, term, right = cue.replace("^", ".").replace("$", ".").partition("~")
        if term:
            left, right = (_spaced(side) if side.strip() else "" for side in (left, right))
            found.patterns[left, right] = sum(_AT_AN_EDGE if own == " . " else _BESIDE for own in (left, right) if own)
            found.sizes.add((len(left), len(right)))
        elif _WORD.fullmatch(word := _spaced(cue).strip()):
            found.words[_stem(word)] = _CUE_WORD
        else:
            found.phrases.append(_spaced(cue))
    return found
