"""Training examples, stored end to end, and the order in which their batches come."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.data import Dataset, Sampler

from ..modeling.layers.tensors import Tensors
from ..modeling.text.encoded_texts import EncodedTexts, Integers

_BATCHES_SORTED_TOGETHER = 50


class Batches(Dataset[Tensors]):
    """A dataset that makes a whole batch in one step, which is many times faster than padding its rows."""

    lengths: Integers

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitems__(self, rows: Sequence[int]) -> Tensors:
        tensors = {name: torch.from_numpy(values) for name, values in self.batch(np.array(rows)).items()}
        return {
            name: values.float() if values.is_floating_point() else values.long() for name, values in tensors.items()
        }


class Examples(Batches):
    """Labels are among the inputs if each token has one, and in `text_labels` if each text has one."""

    def __init__(self, encoded: EncodedTexts, text_labels: NDArray[Any] | None = None) -> None:
        self.encoded, self.text_labels, self.lengths = encoded, text_labels, encoded.lengths

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        return self.encoded.batch(rows) | ({} if self.text_labels is None else {"labels": self.text_labels[rows]})


def compact(encoded: EncodedTexts) -> EncodedTexts:
    """The same inputs in the smallest types that hold them, for a corpus that stays in memory."""

    def shrink(values: NDArray[Any]) -> NDArray[Any]:
        if values.dtype.kind == "f":
            return values.astype(np.float16)
        lowest, highest = values.min(initial=0), values.max(initial=0)
        types = [np.iinfo(name) for name in ("uint8", "int8", "int16", "int32", "int64")]
        return values.astype(next(kind.dtype for kind in types if kind.min <= lowest and highest <= kind.max))

    return EncodedTexts({name: shrink(values) for name, values in encoded.inputs.items()}, encoded.lengths)


class GlobalBatchSampler(Sampler[int]):
    """Shuffled batches of similar length, which depend on the seed, the epoch and the global batch size alone.

    So any number of processes, and a resumed run, see the same batches. A short last batch is filled from the first.

    Args:
        copies: How many times each batch comes in a row, to give every process the same one.
    """

    def __init__(self, lengths: Integers, size: int, *, seed: int, epoch: Callable[[], int], copies: int = 1) -> None:
        self.lengths, self.size, self.seed, self.epoch, self.copies = lengths, size, seed, epoch, copies
        self.count = -(-len(lengths) // size)

    def __len__(self) -> int:
        return self.count * self.size * self.copies

    def __iter__(self) -> Iterator[int]:
        generator = np.random.default_rng([self.seed, self.epoch()])
        order = np.resize(generator.permutation(len(self.lengths)), self.count * self.size)
        # In a small set, sorting everything would give each epoch the same batches.
        together = self.size * min(max(self.count // 4, 1), _BATCHES_SORTED_TOGETHER)
        order = order[np.lexsort((self.lengths[order], np.arange(len(order)) // together))]
        batches = generator.permutation(order.reshape(self.count, self.size))
        return iter(batches.repeat(self.copies, axis=0).ravel().tolist())
