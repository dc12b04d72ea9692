"""Runs a layer once for each distinct spelling in a batch."""

import random
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

# In a single short text, finding the repeats costs more than it saves.
_FEWEST_WORDS = 100


@cache
def _fingerprint_weights(width: int) -> list[int]:
    generator = random.Random(0)
    return [generator.getrandbits(63) | 1 for _ in range(width)]


def for_distinct_words(encode: Callable[[Tensor], Tensor], char_ids: Tensor) -> Tensor:
    """Map (..., width) to (..., size), where `encode` maps (words, width) to (words, size)."""
    words = char_ids.flatten(0, -2)
    if len(words) < _FEWEST_WORDS:
        return encode(words).unflatten(0, char_ids.shape[:-1])
    # Finding distinct 64-bit fingerprints is many times faster than finding distinct rows.
    fingerprints = (words * words.new_tensor(_fingerprint_weights(words.shape[1]))).sum(-1)
    distinct, spelling_ids = fingerprints.unique(return_inverse=True)
    examples = torch.empty_like(distinct).scatter_(0, spelling_ids, torch.arange(len(words), device=words.device))
    return encode(words.index_select(0, examples)).index_select(0, spelling_ids).unflatten(0, char_ids.shape[:-1])
