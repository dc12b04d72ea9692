"""Word and bigram counts, and the features made of them: equations 7 to 9 of Pei, Sun and Xu."""

import numpy as np

from ..text.count_table import CountTable
from ..text.encoded_texts import Arrays, Flags, Floats, Integers
from ..text.hashing import hash_pair, shift

BINS = 24
BIGRAM_FEATURES = ("forward_bigram", "backward_bigram")
BINNED_FEATURES = ("max_pmi", "min_pmi", "forward_bigram_count", "backward_bigram_count", "frequency")
COLLOCATION_FEATURES = BIGRAM_FEATURES + BINNED_FEATURES
# No word hashes to zero, so the first row of the word table holds the number of tokens.
_TOTAL_KEY = 0


def count_collocations(word_hashes: Integers, *, max_bigrams: int, num_vectors: int) -> tuple[CountTable, CountTable]:
    """Count a corpus's tokens, given end to end. What occurs once is left out.

    Returns:
        Each word's uses; and each bigram's uses and, for the `num_vectors` commonest, the row of its vector.
    """

    def commonest(hashes: Integers) -> list[list[int]]:
        keys, counts = np.unique(hashes, return_counts=True)
        order = np.argsort(-counts, kind="stable")[: (counts > 1).sum()]
        return np.stack([keys[order], counts[order]], axis=1).tolist()

    word_hashes = word_hashes.astype(np.int64)
    words = {_TOTAL_KEY: (len(word_hashes),)} | {key: (count,) for key, count in commonest(word_hashes)}
    ranked = enumerate(commonest(hash_pair(word_hashes[:-1], word_hashes[1:]))[:max_bigrams], start=1)
    bigrams = {key: (count, rank if rank <= num_vectors else 0) for rank, (key, count) in ranked}
    return CountTable.from_rows(words, 1), CountTable.from_rows(bigrams, 2)


def collocation_features(word_hashes: Integers, words: CountTable, bigrams: CountTable) -> Arrays:
    """An id (batch, time) for each feature. As in the paper, a token's forward bigram ends with it.

    Real values are binned by whole natural logs. A word or bigram that its table lacks has a bin of its own.
    """
    word_uses = words(word_hashes)[..., 0] * (word_hashes != _TOTAL_KEY)
    next_uses, next_bigram = np.moveaxis(bigrams(hash_pair(word_hashes, shift(word_hashes, 1))).astype(np.int64), -1, 0)
    log_total, log_word, log_next = (
        np.log(np.maximum(uses, 1), dtype=np.float32) for uses in (words.values[0, 0], word_uses, next_uses)
    )
    seen_next = next_uses > 0
    next_pmi = _bin(log_next + log_total - log_word - shift(log_word, 1) + BINS / 3, seen_next)
    previous_pmi = shift(next_pmi, -1)
    return {
        "forward_bigram": shift(next_bigram, -1),
        "backward_bigram": next_bigram,
        "max_pmi": np.maximum(previous_pmi, next_pmi),
        "min_pmi": np.minimum(previous_pmi, next_pmi),
        "forward_bigram_count": _bin(log_word - shift(log_next, -1), shift(seen_next, -1)),
        "backward_bigram_count": _bin(log_word - log_next, seen_next),
        "frequency": _bin(log_word, word_uses > 0),
    }


def _bin(values: Floats, known: Flags) -> Integers:
    return (values.round().astype(np.int64) + 1).clip(1, BINS - 1) * known
