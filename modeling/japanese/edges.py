"""Tells a term from the same characters inside other words, in text that has no spaces."""

import numpy as np

from ..text.encoded_texts import Flags, Integers
from ..text.hashing import hash_text
from ..text.terms import Matches, Use
from .characters import Place, Script

_SHORTEST_DISTINCTIVE, _LONGEST_GUESS = 3, 24
_LAUGH, _LONG_VOWEL = hash_text("w"), hash_text("ー")
# Katakana is one run only with katakana, and Latin letters of either case with each other.
_KATAKANA, _LATIN = 1, 2
_RUN_OF = np.zeros(len(Script), np.int8)
_RUN_OF[[Script.KATAKANA, Script.LOWER, Script.UPPER]] = _KATAKANA, _LATIN, _LATIN


def may_start(places: Integers, scripts: Integers) -> Flags:
    """Not inside a run of Latin letters."""
    is_latin = _RUN_OF[scripts] == _LATIN
    is_latin[1:] &= is_latin[:-1].copy()
    return ~is_latin | (places & Place.AFTER_SPACE.value > 0)


def drawn_out(matches: Matches, places: Integers, char_hashes: Integers) -> Matches:
    """A term that ends in w or ー takes in all the repeats of it."""
    last = char_hashes[matches.last]
    if not ((last == _LAUGH) | (last == _LONG_VOWEL)).any():
        return matches
    is_repeat = (char_hashes[1:] == char_hashes[:-1]) & (places[1:] & Place.AFTER_SPACE.value == 0)
    is_repeat &= (char_hashes[1:] == _LAUGH) | (char_hashes[1:] == _LONG_VOWEL)
    (run_ends,) = np.append(~is_repeat, True).nonzero()
    lengths = run_ends[run_ends.searchsorted(matches.last)] - matches.first + 1
    # MeCab cuts up a longer run, and the network would start a span at each cut.
    is_certain = (lengths > _LONGEST_GUESS) & (matches.uses == Use.ALWAYS)
    return Matches(matches.first, lengths, np.where(is_certain, Use.OWN_ALWAYS, matches.uses))


def stand_alone(matches: Matches, places: Integers, scripts: Integers) -> Flags:
    """MeCab often splits a word that it lacks wrongly, so a match may also end inside one of MeCab's words.

    It may if MeCab only guessed that word, or if the match is long and takes in more than that word. But it may not
    split a run of Latin letters, nor a run of katakana unless it is long and the run is a guess.
    """
    ends, steps = np.array([matches.first, matches.last]), np.array([[-1], [1]])
    is_cut = places[ends] & np.array([[Place.STARTS_WORD.value], [Place.ENDS_WORD.value]]) == 0
    is_long = matches.lengths >= _SHORTEST_DISTINCTIVE
    # Spaces are no tokens, so two words on either side of one could pass for a short term.
    is_whole = is_long | (matches.lengths == 1) | (places[matches.last] & Place.AFTER_SPACE.value == 0)
    if not is_cut.any():
        return is_whole
    is_guess = places[ends] & Place.UNKNOWN_WORD.value > 0
    runs = _RUN_OF[scripts[ends]]
    runs *= runs == _RUN_OF[scripts.take(ends + steps, mode="clip")]
    words = (places & Place.STARTS_WORD.value).cumsum()[ends]
    may_cut = np.where(runs, (runs == _KATAKANA) & is_guess & is_long, is_guess | is_long & (words[0] < words[1]))
    return is_whole & (may_cut >= is_cut).all(0)
