"""Where a glossary's terms stand in Hinglish posts: as they are spelt, as they sound, or cut into pieces."""

from operator import mul

import numpy as np

from ..text.count_table import CountTable
from ..text.encoded_texts import Arrays, Integers, ranges
from ..text.featurizer import BOUNDARY_ID, PAD_ID, UNKNOWN_ID
from ..text.terms import Matches, Use, find_terms

# A table holds, for each term, its `Use` times this and its type. So of two matches, the larger is the surer.
CODES_PER_USE = 32
# Checkpoints hold keys that were made with it.
_MULTIPLIER = 0x2545F4914F6CDD1D
_MOST_PIECES, _LONGEST_CUT_WORD, _SHORTEST_CUT_WORD = 16, 24, 4
_WEIGHTS = [pow(_MULTIPLIER, power, 2**64) for power in range(64)]
_POWERS = np.array(_WEIGHTS, np.uint64).view(np.int64)
# Pieces that are all among this many commonest words are taken for those words, as in "koi kami na ho". Two pieces meet
# by chance far more often than three, so they must be rarer, and must make a surer term.
_COMMON_OF_TWO, _COMMON_OF_MORE = 10_000, 2000


def word_key(word: str) -> int:
    """A signed 64-bit hash. That of two words joined follows from their own."""
    key = sum(map(mul, map(ord, reversed(word[:64])), _WEIGHTS)) % 2**64
    return key - (key >> 63 << 64)


def term_codes(inputs: Arrays, table: CountTable) -> tuple[Integers, Integers]:
    """For each token of texts end to end, the code of the term that it is spelt as, and of one that it sounds like."""
    count = len(inputs["input_ids"])
    spelt = _of_tokens([find_terms(table, inputs["word_keys"]), *_cut_words(inputs, table)], count)
    return spelt, _of_tokens([sounding_terms(inputs, table)], count)


def sounding_terms(inputs: Arrays, table: CountTable) -> Matches:
    """A known word is not taken for another that it sounds like, unless the words around it complete a phrase."""
    found = find_terms(table, inputs["sound_keys"])
    return found.take((found.lengths > 1) | (inputs["input_ids"][found.first] == UNKNOWN_ID))


def _of_tokens(found: list[Matches], count: int) -> Integers:
    codes = np.zeros(count, np.int64)
    for first, lengths, own in found:
        if len(first):
            np.maximum.at(codes, ranges(first, lengths), own.repeat(lengths).astype(np.int64))
    return codes


def _cut_words(inputs: Arrays, table: CountTable) -> list[Matches]:
    """Terms that were cut by spaces, signs or emoji, as in "ka mi na". They count as always harmful."""
    ids, letters = inputs["input_ids"], inputs["letters"]
    is_edge = (ids == PAD_ID) | (ids == BOUNDARY_ID)
    (places,) = ((letters != 0) | is_edge).nonzero()
    ids, keys = ids[places], inputs["word_keys"][places]
    sizes = np.where(is_edge[places], _LONGEST_CUT_WORD, np.minimum(abs(letters[places]), _LONGEST_CUT_WORD))
    ranks = np.where(ids == UNKNOWN_ID, _COMMON_OF_TWO, ids)
    found, first, joined, size, rarest = [], np.arange(len(places)), keys, sizes, ranks
    for pieces in range(2, _MOST_PIECES + 1):
        (going,) = (first + pieces <= len(places)).nonzero()
        last = first[going] + pieces - 1
        # The more pieces a word is cut into, the shorter they are.
        fits = size[going] + sizes[last] <= min(2 * pieces + 8, _LONGEST_CUT_WORD)
        going, last = going[fits], last[fits]
        if not len(going):
            break
        first, size, rarest = first[going], size[going] + sizes[last], np.maximum(rarest[going], ranks[last])
        joined = joined[going] * _POWERS[sizes[last]] + keys[last]
        common, use = (_COMMON_OF_TWO, Use.ALWAYS) if pieces == 2 else (_COMMON_OF_MORE, Use.OFTEN)
        (asked,) = (((rarest >= common) | (size == pieces)) & (size >= _SHORTEST_CUT_WORD)).nonzero()
        codes = table(joined[asked])[:, 0]
        if (is_term := codes >= CODES_PER_USE * use).any():
            start, end = places[first[asked[is_term]]], places[last[asked[is_term]]] + 1
            found.append(Matches(start, end - start, codes[is_term] % CODES_PER_USE + CODES_PER_USE * Use.ALWAYS))
    return found
