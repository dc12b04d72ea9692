"""Word lists as features. A list counts each token's and phrase's uses as a whole span, and its other uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .count_table import CountTable
from .encoded_texts import Floats, Integers
from .hashing import hash_phrases

_ALONE, _STARTS, _INSIDE, _ENDS = _ROLES = range(4)
FEATURES_PER_LIST = 3 * len(_ROLES)
_LOG_SCALES = np.array([3, 6], np.float32)


def match_word_lists(tables: Sequence[CountTable], hashes: Sequence[Integers], max_length: int) -> Floats:
    """The features of several lists side by side, (batch, time, 12 * lists), for the hashes that each one reads.

    Three numbers each describe the token alone, and the strongest longer phrase that it starts, is inside of, and
    ends: the share of uses that were a span, and the logs of the two counts.
    """
    phrases = hash_phrases(np.array(hashes, np.int64), max_length)
    counts = np.array([table(phrases[:, number]) for number, table in enumerate(tables)])
    _, _, batch_size, time, _ = counts.shape
    features = np.zeros((batch_size, time, len(tables), len(_ROLES), 3), np.float32)
    features[:, :, :, _ALONE] = _describe(counts[:, 0]).transpose(1, 2, 0, 3)

    # Longer phrases seldom match, so only their matches are visited.
    which, reach, row, start = (counts[:, 1:, ..., 0] | counts[:, 1:, ..., 1]).nonzero()
    if len(which):
        last, distances = reach + 1, np.arange(max_length)
        # By a clash of hashes, a phrase may seem to run past the end of its row.
        match, distance = (distances <= np.minimum(last, time - 1 - start)[:, None]).nonzero()
        role = np.where(distance == last[match], _ENDS, _STARTS + (distance > 0))
        slots = (row[match], start[match] + distance, which[match], role)
        np.maximum.at(features, slots, _describe(counts[which, last, row, start])[match])
    return features.reshape(batch_size, time, -1)


def _describe(counts: NDArray[Any]) -> Floats:
    """Map uses as a span and other uses, (..., 2), to three features."""
    uses = counts.astype(np.float32)
    as_span = uses[..., :1]
    return np.concatenate([as_span / (as_span + uses[..., 1:] + 0.5), np.log1p(uses) / _LOG_SCALES], axis=-1)
