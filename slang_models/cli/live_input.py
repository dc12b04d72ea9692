"""Groups the rows of a pipe or a terminal into chunks, without waiting for rows that have not come."""

from collections.abc import Iterable, Iterator
from threading import Condition, Thread
from typing import Any

from ..inference.batching import is_full

# Texts, each with what else its row has.
Chunk = list[tuple[str, Any]]


class LiveChunks:
    """A thread reads ahead, by at most one chunk. Each step gives all that it has read, and its error comes last."""

    def __init__(self, rows: Iterable[tuple[str, Any]]) -> None:
        self._waiting: Chunk = []
        self._characters, self._changed = 0, Condition()
        self._end: Exception | None = None
        Thread(target=self._read, args=[rows], daemon=True).start()

    def _read(self, rows: Iterable[tuple[str, Any]]) -> None:
        end: Exception = StopIteration()
        try:
            for row in rows:
                with self._changed:
                    while is_full(len(self._waiting), self._characters):
                        self._changed.wait()
                    self._waiting.append(row)
                    self._characters += len(row[0])
                    self._changed.notify()
        except Exception as error:
            end = error
        with self._changed:
            self._end = end
            self._changed.notify()

    def __iter__(self) -> Iterator[Chunk]:
        return self

    def __next__(self) -> Chunk:
        with self._changed:
            while not self._waiting:
                if self._end:
                    raise self._end
                self._changed.wait()
            chunk, self._waiting, self._characters = self._waiting, [], 0
            self._changed.notify()
        return chunk
