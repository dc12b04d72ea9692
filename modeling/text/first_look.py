"""A cheap first look, which spares the network the texts that hold nothing that could be slang."""

import numpy as np

from .chain import Decoding
from .count_table import CountTable
from .encoded_texts import EncodedTexts, Flags, Integers
from .terms import Matches, Use

# What the table says of a word. The second is for one such as "so", which is also a rare term of the glossary.
PLAIN, PLAIN_EVEN_AS_A_TERM = 1, 2


def worth_reading(encoded: EncodedTexts, matches: Matches, plain_words: CountTable) -> Flags:
    """For each text, whether it has a glossary's term, or a word that is not known to be plain."""
    plainness = plain_words(encoded.inputs["word_hashes"])[:, 0]
    if len(first := matches.first):
        plainness[first[(plainness[first] < PLAIN_EVEN_AS_A_TERM) | ~is_rare_word(matches)]] = 0
    return np.minimum.reduceat(plainness, encoded.starts) == 0


def is_rare_word(matches: Matches) -> Flags:
    return (matches.uses == Use.RARELY.value) & (matches.lengths == 1)


def nothing_found(encoded: EncodedTexts, outside: int, num_tags: int) -> Decoding:
    probabilities = np.zeros((count := len(encoded.inputs["word_hashes"]), num_tags))
    probabilities[:, outside] = 1
    return Decoding(np.full(count, outside), probabilities, np.zeros(len(encoded.lengths)))


def only(encoded: EncodedTexts, matches: Matches, is_read: Flags) -> tuple[EncodedTexts, Matches, Integers]:
    """Some of the texts, their matches, and where their tokens were."""
    (tokens,) = (is_kept := is_read.repeat(encoded.lengths)).nonzero()
    first, lengths, uses = matches.take(is_kept[matches.first])
    return encoded.take(tokens, encoded.lengths[is_read]), Matches(tokens.searchsorted(first), lengths, uses), tokens
