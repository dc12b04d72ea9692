"""Takes texts in whatever form they come, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

from .workers import size_of, spread

TEXTS_PER_CHUNK = 8192
CHARACTERS_PER_CHUNK = 1_000_000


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
            characters += len(item) if type(item) is str else size_of(item)
            if is_full(len(chunk), characters):
                yield chunk
                chunk, characters = [], 0
    except Exception:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk


def answer_in_kind(inputs: str | Iterable[str], read_chunk: Callable[[list[str]], list[Any]], may_fork: bool) -> Any:
    """One result for a text, a list for a list or column, and a lazy stream for a stream."""
    if isinstance(inputs, str):
        return read_chunk([inputs])[0]
    if isinstance(inputs, list) and len(inputs) == 1:
        return read_chunk(inputs)
    # torch's datasets, such as `KeyDataset`, have only a length and items.
    if not isinstance(inputs, Iterable) and isinstance(inputs, Sized) and hasattr(inputs, "__getitem__"):
        return list(answer_in_kind(map(inputs.__getitem__, range(len(inputs))), read_chunk, may_fork))
    # Iterating a dict or a DataFrame would read the names of its columns.
    if not isinstance(inputs, Iterable) or isinstance(inputs, Mapping | bytes) or hasattr(inputs, "columns"):
        raise TypeError(f"Pass a str, or a list, column or stream of them, not {type(inputs).__name__}.")
    count = len(inputs) if isinstance(inputs, Sized) else None
    answers = spread(read_chunk, chunks(inputs), count) if may_fork else map(read_chunk, chunks(inputs))
    results = (result for answer in answers for result in answer)
    return results if count is None else list(results)


def checked_threshold(threshold: float | None) -> float | None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")
    return threshold


def checked_batch_size(batch_size: int | None) -> int | None:
    if batch_size is not None and batch_size < 1:
        raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
    return batch_size
