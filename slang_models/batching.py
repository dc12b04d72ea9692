"""Groups a stream of texts into chunks, and a chunk into batches of similar length."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

TEXTS_PER_CHUNK = 8192
CHARACTERS_PER_CHUNK = 1_000_000
TOKENS_PER_BATCH = 8192


def chunks(texts: Iterable[Any]) -> Iterator[list[Any]]:
    """Chunks small enough that memory doesn't grow with the stream."""
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text) if isinstance(text, str) else 0
        if len(chunk) == TEXTS_PER_CHUNK or characters >= CHARACTERS_PER_CHUNK:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def batches_by_length(lengths: NDArray[np.int64], batch_size: int | None = None) -> Iterator[NDArray[np.int64]]:
    """Row numbers, longest first. A batch has at most `TOKENS_PER_BATCH` with its padding, or else one row."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = min(max(TOKENS_PER_BATCH // int(lengths[order[0]]), 1), batch_size or len(order))
        yield order[:size]
        order = order[size:]
