"""The tokens of many texts, as arrays from which batches are cut."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Offsets = list[tuple[int, int]]
Integers = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
TOKENS_PER_BATCH = 8192


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The numbers of many ranges, end to end."""
    ends = lengths.cumsum()
    shifts = (starts - ends + lengths).repeat(lengths)
    return shifts + np.arange(len(shifts))


def padded_ranges(starts: Integers, lengths: Integers) -> tuple[Integers, Flags]:
    """A row for each range, padded on the right with zeros, and the mask of what is not padding."""
    positions = np.arange(lengths.max(initial=1))
    mask = positions < lengths[:, None]
    return (starts[:, None] + positions) * mask, mask


def batches_by_length(
    lengths: Integers, batch_size: int | None = None, tokens: int = TOKENS_PER_BATCH
) -> Iterator[Integers]:
    """Row numbers, longest first. A batch has at most so many `tokens` with its padding, or else one row."""
    order = (-lengths).argsort(kind="stable")
    while len(order):
        size = min(max(tokens // max(int(lengths[order[0]]), 1), 1), batch_size or len(order))
        yield order[:size]
        order = order[size:]


@dataclass
class EncodedTexts:
    """The tokens of many texts, end to end: each input is (tokens, ...), and text `i` starts at `starts[i]`."""

    inputs: Arrays
    lengths: Integers
    offsets: Sequence[Offsets] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.starts = self.lengths.cumsum() - self.lengths

    def span_of(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index] + self.lengths[index])

    def row(self, index: int) -> Arrays:
        tokens = self.span_of(index)
        return {name: values[tokens] for name, values in self.inputs.items()}

    def tokens_of(self, rows: Integers) -> Integers:
        """Where the tokens of some texts are, in the order of `rows`."""
        return ranges(self.starts[rows], self.lengths[rows])

    def take(self, tokens: Integers, lengths: Integers) -> "EncodedTexts":
        return EncodedTexts({name: values.take(tokens, axis=0) for name, values in self.inputs.items()}, lengths)

    @staticmethod
    def join(parts: Sequence["EncodedTexts"]) -> "EncodedTexts":
        inputs = {name: np.concatenate([part.inputs[name] for part in parts]) for name in parts[0].inputs}
        return EncodedTexts(inputs, np.concatenate([part.lengths for part in parts]))

    def padded(self, starts: Integers, lengths: Integers) -> Arrays:
        """Some runs of tokens, a row for each, padded on the right with zeros, and their `attention_mask`.

        Integers are stored in small types, to spare memory, and become int64 here.
        """
        if len(starts) == 1 and (length := int(lengths[0])):
            run = slice(start := int(starts[0]), start + length)
            batch = {name: _widened(values[None, run]) for name, values in self.inputs.items()}
            return batch | {"attention_mask": np.ones((1, length), bool)}
        tokens, mask = padded_ranges(starts, lengths)
        batch, padding = {name: _widened(values[tokens]) for name, values in self.inputs.items()}, ~mask
        for values in batch.values():
            values[padding] = 0
        return batch | {"attention_mask": mask}

    def batch(self, rows: Integers) -> Arrays:
        return self.padded(self.starts[rows], self.lengths[rows])


def _widened(values: NDArray[Any]) -> NDArray[Any]:
    return values if values.dtype.kind == "f" else values.astype(np.int64)


class LazyOffsets(Sequence[Offsets]):
    """Finds a text's offsets when they are asked for, which for most texts is never."""

    def __init__(self, count: int, find: Callable[[int], Offsets]) -> None:
        self.places, self.find = range(count), find

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        return self.find(self.places[index])
