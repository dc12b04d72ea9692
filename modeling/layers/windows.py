"""Overlapping windows, so that an encoder sees only short right-padded rows, whatever the model is given."""

import torch
from torch import Tensor


def fits_one_window(mask: Tensor, size: int) -> bool:
    """Whether the rows are short and padded on the right already, as in most batches."""
    return mask.shape[1] <= size and not (mask[:, 1:] > mask[:, :-1]).any()


def widen(per_position: Tensor, like: Tensor) -> Tensor:
    return per_position.view(*per_position.shape, *[1] * (like.dim() - 2))


def zero_padded(values: Tensor, mask: Tensor) -> Tensor:
    return values * widen(mask, values)


class Windows:
    """Cuts the real tokens of each row into windows of at most `size`, and puts the results back.

    A row that fits is one window. In a longer row, each token is read from a window that gives it at least `margin`
    tokens on both sides. The cuts depend on the row alone, so results don't depend on the batch or its padding.
    """

    def __init__(self, mask: Tensor, *, size: int, margin: int) -> None:
        self._input_mask = mask
        stride = size - 2 * margin
        lengths = mask.sum(1)
        counts = ((lengths - 2 * margin + stride - 1) // stride).clamp(min=1)
        rows = torch.repeat_interleave(counts)[:, None]
        number = torch.arange(len(rows), device=mask.device)[:, None] - (counts.cumsum(0) - counts)[rows]
        column = torch.arange(min(size, mask.shape[1]), device=mask.device)
        position = number * stride + column

        self.rows = rows[:, 0]
        self.mask = position < lengths[rows]
        after_left_margin = (column >= margin) | (number == 0)
        before_right_margin = (column < size - margin) | (number == counts[rows] - 1)
        self._kept = self.mask & after_left_margin & before_right_margin
        real_first = (~mask).byte().argsort(dim=1, stable=True)
        self._source = rows * mask.shape[1] + real_first[rows, position * self.mask]

    def cut(self, values: Tensor) -> Tensor:
        """Map (batch, time, ...) to (windows, width, ...), with zeros as padding."""
        windows = values.flatten(0, 1).index_select(0, self._source.flatten()).unflatten(0, self.mask.shape)
        return zero_padded(windows, self.mask)

    def join(self, windows: Tensor) -> Tensor:
        """Map (windows, width, size) back to (batch, time, size), with zeros at masked positions."""
        source = torch.zeros_like(self._input_mask, dtype=torch.long)
        source[self._input_mask] = self._kept.flatten().nonzero().squeeze(1)
        joined = windows.flatten(0, 1).index_select(0, source.flatten()).unflatten(0, source.shape)
        return joined.mul_(self._input_mask[..., None])
