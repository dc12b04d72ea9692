"""Overlapping windows, so that a network sees only short rows, however long a text is."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .encoded_texts import TOKENS_PER_BATCH, Arrays, EncodedTexts, Floats, Integers, batches_by_length, ranges


def check_window(size: int, margin: int) -> None:
    if size <= 2 * margin:
        raise ValueError("window_size must be more than twice window_margin.")


class Windows:
    """Cuts texts into windows of at most `size` tokens, groups those into `batches`, and puts the results back.

    A text that fits is one window. In a longer one, each token is read from a window that gives it at least `margin`
    tokens on both sides. The cuts depend on the text alone, so results don't depend on the batch.
    """

    def __init__(
        self,
        encoded: EncodedTexts,
        *,
        size: int,
        margin: int,
        batch_size: int | None = None,
        tokens_per_batch: int = TOKENS_PER_BATCH,
    ) -> None:
        self.encoded, lengths = encoded, encoded.lengths
        self.rows, self.starts, self.lengths = np.arange(len(lengths)), encoded.starts, lengths
        self.first_kept, self.num_kept = np.zeros(len(lengths), np.int64), lengths
        if lengths.max() > size:
            check_window(size, margin)
            stride = size - 2 * margin
            counts = np.maximum(-((2 * margin - lengths) // stride), 1)
            self.rows, skipped = self.rows.repeat(counts), stride * ranges(np.zeros_like(counts), counts)
            left = lengths[self.rows] - skipped
            self.starts, self.lengths = self.starts[self.rows] + skipped, np.minimum(left, size)
            self.first_kept = margin * (skipped > 0)
            self.num_kept = np.where(left > size, size - margin, left) - self.first_kept
        self.batches = list(batches_by_length(self.lengths, batch_size, tokens_per_batch))

    def cut(self, batch: Integers) -> Arrays:
        """The inputs of one of `batches`, each (windows, width, ...)."""
        return self.encoded.padded(self.starts[batch], self.lengths[batch])

    def join(self, outputs: Iterable[Any]) -> Any:
        """Map each batch's array or tensor, (windows, width, size), to one for all the tokens, (tokens, size).

        They are copied as they come. Kept until the end, they would pin the large blocks that the network frees.
        """
        joined: Any = None
        for batch, output in zip(self.batches, outputs, strict=True):
            if len(self.rows) == 1:
                return output[0, : int(self.lengths[0])]
            if joined is None:
                shape = int(self.encoded.lengths.sum()), output.shape[-1]
                joined = np.empty(shape, output.dtype) if isinstance(output, np.ndarray) else output.new_empty(shape)
            first, count = self.first_kept[batch], self.num_kept[batch]
            kept = output.reshape(-1, output.shape[-1])[ranges(output.shape[1] * np.arange(len(batch)) + first, count)]
            joined[ranges(self.starts[batch] + first, count)] = kept
        return joined

    def lowest_of_each_text(self, values: Floats) -> Integers:
        """`values` has one for each window, in the order of `batches`. Gives the place of each text's lowest."""
        rows = self.rows[np.concatenate(self.batches)]
        order = np.lexsort((values, rows))
        return order[rows[order].searchsorted(np.arange(len(self.encoded.lengths)))]
