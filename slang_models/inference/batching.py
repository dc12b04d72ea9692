"""Groups a stream of texts into chunks, and a chunk into batches of similar length."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

TEXTS_PER_CHUNK = 8192
CHARACTERS_PER_CHUNK = 1_000_000
TOKENS_PER_BATCH = 8192


def is_full(texts: int, characters: int) -> bool:
    return texts >= TEXTS_PER_CHUNK or characters >= CHARACTERS_PER_CHUNK


def chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    """Chunks small enough that memory doesn't grow with the stream. An item may be a tuple that starts with its text.

    If the stream fails, the items before the failure come first.
    """
    chunk, characters = [], 0
    try:
        for item in items:
            chunk.append(item)
            text = item[0] if isinstance(item, tuple) and item else item
            characters += len(text) if isinstance(text, str) else 0
            if is_full(len(chunk), characters):
                yield chunk
                chunk, characters = [], 0
    except Exception:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk


def batches_by_length(lengths: NDArray[np.int64], batch_size: int | None = None) -> Iterator[NDArray[np.int64]]:
    """Row numbers, longest first. A batch has at most `TOKENS_PER_BATCH` with its padding, or else one row."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = min(max(TOKENS_PER_BATCH // int(lengths[order[0]]), 1), batch_size or len(order))
        yield order[:size]
        order = order[size:]
