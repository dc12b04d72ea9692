"""Hashes of words and phrases. Checkpoints hold them: a change to one needs a new format version."""

import random
import zlib
from collections.abc import Collection
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .encoded_texts import Floats, Integers

HASH_MASK = 2**31 - 1
_MULTIPLIER = 1_000_003
_MULTIPLIER_32 = np.array(_MULTIPLIER, np.uint32)
# In a single short text, finding the repeats costs more than it saves.
_FEWEST_WORDS = 100
Hash = TypeVar("Hash", int, Integers)


def hash_text(text: str) -> int:
    """A stable 31-bit hash. Zero is kept for padding."""
    return zlib.crc32(text.encode()) % HASH_MASK + 1


def hash_texts(texts: Collection[str]) -> Integers:
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.int64, len(texts)) % HASH_MASK + 1


def hash_pair(first: Hash, second: Hash) -> Hash:
    return (first * _MULTIPLIER + second) & HASH_MASK


def hash_phrases(hashes: Integers, max_length: int) -> NDArray[np.int32]:
    """Fold `hash_pair` over the 1 to `max_length` tokens from each place of (..., time), in a new first dimension."""
    phrases = np.zeros((max_length, *hashes.shape), np.uint32)
    phrases[0] = hashes
    shorter = own = phrases[0]
    # Overflow does no harm, as the hash is taken modulo a smaller power of two.
    for reach in range(1, max_length):
        shorter = np.multiply(shorter, _MULTIPLIER_32, phrases[reach])
        shorter[..., :-reach] += own[..., reach:]
    phrases &= HASH_MASK
    return phrases.view(np.int32)


def hash_ngrams(spellings: Integers, num_buckets: int) -> tuple[Integers, Floats]:
    """Buckets for each word's 3-grams and 4-grams, its two ends included, weighted by the root of their number."""
    width = int(spellings.any(0).sum())
    chars = np.zeros((len(spellings), width + 4), np.int64)
    chars[:, 1 : width + 1] = spellings[:, :width]
    first, second, third, fourth = (chars[:, at : at + width + 1] for at in range(4))
    trigrams = hash_pair(hash_pair(first + 1, second), third)
    real = np.concatenate([second, third], axis=1) != 0
    buckets = np.concatenate([trigrams, hash_pair(trigrams, fourth)], axis=1) % num_buckets
    return buckets * real, (real / np.sqrt(np.maximum(real.sum(1, keepdims=True), 1))).astype(np.float32)


def shift(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """Give each place of (batch, time) the value `steps` later, or earlier if negative, or else zero."""
    padded = np.pad(values, ((0, 0), (max(-steps, 0), max(steps, 0))))
    return padded[:, max(steps, 0) :][:, : values.shape[1]]


def distinct_spellings(char_ids: Integers) -> tuple[Integers, Integers]:
    """The spellings (words, width) in (batch, time, width), and each token's place among them, (batch, time)."""
    words = char_ids.reshape(-1, char_ids.shape[-1])
    if len(words) < _FEWEST_WORDS:
        return words, np.arange(len(words)).reshape(char_ids.shape[:-1])
    # Finding distinct 64-bit fingerprints is many times faster than finding distinct rows.
    distinct, places = np.unique(words @ _fingerprint_weights(words.shape[1]), return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[places] = np.arange(len(words))
    return words[examples], places.reshape(char_ids.shape[:-1])


@cache
def _fingerprint_weights(width: int) -> Integers:
    generator = random.Random(0)
    return np.array([generator.getrandbits(63) | 1 for _ in range(width)])
