"""A cheap first look, which spares the network the texts that hold nothing that could be slang."""

import numpy as np

from .chain import Decoding
from .count_table import CountTable
from .encoded_texts import EncodedTexts, Flags, Integers
from .terms import Matches


def worth_reading(encoded: EncodedTexts, matches: Matches, plain_words: CountTable) -> Flags:
    """For each text, whether it has a glossary's term, or a word that is not known to be plain."""
    is_plain = plain_words(encoded.inputs["word_hashes"])[:, 0]
    is_plain[matches.first] = 0
    return np.minimum.reduceat(is_plain, encoded.starts) == 0


def nothing_found(encoded: EncodedTexts, outside: int, num_tags: int) -> Decoding:
    probabilities = np.zeros((count := len(encoded.inputs["word_hashes"]), num_tags))
    probabilities[:, outside] = 1
    return Decoding(np.full(count, outside), probabilities, np.zeros(len(encoded.lengths)))


def only(encoded: EncodedTexts, matches: Matches, rows: Integers) -> tuple[EncodedTexts, Matches, Integers]:
    """Some of the texts, which must have all the matches, and where their tokens were."""
    tokens = encoded.tokens_of(rows)
    return (
        encoded.take(tokens, encoded.lengths[rows]),
        matches._replace(first=tokens.searchsorted(matches.first)),
        tokens,
    )
