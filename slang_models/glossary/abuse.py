"""The glossary of abusive terms, and a moderator's banned and allowed words, as tables that find them in posts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from ..modeling.abuse.featurizer import MARKS, SPAN_TYPES, AbuseFeaturizer
from ..modeling.abuse.matching import CODES_PER_USE
from ..modeling.text.count_table import CountTable
from ..modeling.text.terms import term_table
from .entries import USES, Sense, read_bundled
from .inflection import listed_forms

Spelling = tuple[str, ...]
# Shorter sounds are shared by many words.
_SHORTEST_SOUND, _SHORTEST_INFLECTED = 4, 4
_ENDINGS = {
    "a": ("e", "o", "on", "as"),
    "i": ("iyo", "iyon", "iyan", "is"),
    "ा": ("े", "ो", "ों"),
    "ी": ("ियो", "ियों", "ियां"),
}


@cache
def abusive_senses() -> dict[str, Sense]:
    return {sense.term: sense for sense in read_bundled("hi")}


class AbuseTerms:
    """
    Args:
        types: The model's span types. A term whose `kind` is none of them gets the first.
        guess: Adds each term's regular inflections, and the known words of the other script that sound like it.
    """

    def __init__(
        self, senses: Iterable[Sense], featurizer: AbuseFeaturizer, types: Sequence[str], *, guess: bool
    ) -> None:
        self.featurizer, self.types = featurizer, list(types)
        self.spelt: dict[Spelling, Sense] = {}
        for sense in senses:
            for form in listed_forms([sense]):
                if spelling := tuple(featurizer.spellings(form)):
                    self.spelt.setdefault(spelling, sense)
        if guess:
            self.spelt = dict(self._guesses()) | self.spelt
        self.sounded = {self._sound(spelling): sense for spelling, sense in reversed(self.spelt.items())}

    def sense(self, words: str) -> Sense | None:
        spelling = tuple(self.featurizer.spellings(words))
        joined = "".join(word for word in spelling if word[0].isalpha() or "\u0900" <= word[0] <= "\u097f")
        return self.spelt.get(spelling) or self.spelt.get((joined,)) or self.sounded.get(self._sound(spelling))

    def table(self) -> CountTable:
        encoded = self.featurizer.encode_spellings(self.spelt)
        inner = np.delete(np.arange(encoded.lengths.sum()), [encoded.starts, encoded.starts + encoded.lengths - 1])
        keys = np.concatenate([encoded.inputs[name][inner] for name in ("word_keys", "sound_keys")])
        codes = np.array(list(map(self._code, self.spelt.values())), np.uint8)
        is_telling = np.array([len("".join(self._sound(spelling))) >= _SHORTEST_SOUND for spelling in self.spelt], bool)
        return term_table(keys, np.tile(encoded.lengths - 2, 2), np.concatenate([codes, codes * is_telling]))

    def _code(self, sense: Sense) -> int:
        span_type = 1 + (self.types.index(sense.kind) if sense.kind in self.types else 0)
        return CODES_PER_USE * (1 + USES.index(sense.use or "always")) + span_type

    def _sound(self, spelling: Spelling) -> Spelling:
        return tuple(map(self.featurizer.sound, spelling))

    def _guesses(self) -> Iterator[tuple[Spelling, Sense]]:
        known: dict[tuple[str, bool], list[str]] = {}
        for word, sound in self.featurizer.sound_of_known.items():
            known.setdefault((sound, word.isascii()), []).append(word)
        for (*before, last), sense in self.spelt.items():
            if last in MARKS:
                *before, last = [word for word in before if word not in MARKS] or [last]
            for form in [last, *_inflections(last)]:
                sound = self.featurizer.sound(form)
                others = known.get((sound, not form.isascii()), []) if len(sound) >= _SHORTEST_SOUND else []
                yield from (((*before, word), sense) for word in (form, *others))


@lru_cache(2)
def bundled_abuse_terms(featurizer: AbuseFeaturizer) -> AbuseTerms:
    return AbuseTerms(abusive_senses().values(), featurizer, SPAN_TYPES, guess=False)


def _inflections(word: str) -> list[str]:
    if len(word) < _SHORTEST_INFLECTED or word.isdecimal():
        return []
    if word[-1] in _ENDINGS:
        return [word[:-1] + ending for ending in _ENDINGS[word[-1]]]
    return [word + ending for ending in (("s", "o", "on") if word.isascii() else ("ो", "ों"))]
