"""What a treebank says of each word's parts of speech, for the POS tagger and for the paper's POSp and POSt."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ..text.count_table import CountTable
from ..text.encoded_texts import Arrays, Integers
from ..text.hashing import hash_pair

POS_FEATURES = ("pos", "pos_probability", "pos_transition")
AFFIX_BUCKETS = 4096
PROBABILITY_BINS = 10
_SUFFIX_LENGTH = 4


def count_tags(tagged_words: Iterable[tuple[int, int]], num_vectors: int) -> tuple[CountTable, CountTable]:
    """Count a treebank, given as (word hash, tag) for each token.

    Returns:
        For each word, the row of its vector, its uses and its commonest tag; and its uses with each tag.
    """
    tags_of: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for word, tag in tagged_words:
        tags_of[word][tag] += 1
    by_use = sorted(tags_of.items(), key=lambda item: -item[1].total())
    words = {
        word: (rank if rank <= num_vectors else 0, tags.total(), tags.most_common(1)[0][0])
        for rank, (word, tags) in enumerate(by_use, start=1)
    }
    pairs = {hash_pair(word, tag): (uses,) for word, tags in by_use for tag, uses in tags.items()}
    return CountTable.from_rows(words, 3), CountTable.from_rows(pairs, 1)


def pos_tagger_inputs(rows: Arrays, words: CountTable) -> Arrays:
    return {
        "mask": rows["attention_mask"],
        "shape": rows["shape_ids"],
        "pos_words": words(rows["word_hashes"])[..., 0].astype(np.int64),
        "pos_affixes": _hash_affixes(rows["char_ids"].astype(np.int64)),
    }


def pos_counts(word_hashes: Integers, words: CountTable, tags: CountTable, num_tags: int) -> Arrays:
    """Each token's commonest tag, and its binned probability of every tag, as the network has yet to choose one."""
    counts = words(word_hashes).astype(np.int64)
    uses = counts[..., 1:2]
    uses_with_tag = np.minimum(tags(hash_pair(word_hashes[..., None], np.arange(num_tags)))[..., 0], uses)
    bins = (1 + PROBABILITY_BINS * uses_with_tag // np.maximum(uses, 1)) * (uses > 0)
    return {"commonest_tags": counts[..., 2], "probability_bins": bins}


def _hash_affixes(char_ids: Integers) -> Integers:
    """Buckets (batch, time, 5) for each word's first two characters, and for its last one to four."""
    positions = (char_ids != 0).sum(-1, keepdims=True) - 1 - np.arange(_SUFFIX_LENGTH)
    last_chars = np.take_along_axis(char_ids, np.maximum(positions, 0), -1) * (positions >= 0)
    suffix, hashes = np.ones_like(char_ids[..., 0]), [hash_pair(char_ids[..., 0], char_ids[..., 1])]
    for char in np.moveaxis(last_chars, -1, 0):
        hashes.append(suffix := hash_pair(suffix, char))
    return np.stack(hashes, axis=-1) & (AFFIX_BUCKETS - 1)
