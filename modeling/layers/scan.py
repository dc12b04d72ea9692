"""A recurrence over time that needs only a logarithmic number of tensor operations on a long sequence."""

from collections.abc import Callable

import torch
from torch import Tensor

Operation = Callable[[Tensor, Tensor], Tensor]


def scan(initial: Tensor, steps: Tensor, *, apply: Operation, compose: Operation) -> Tensor:
    """Return `initial` and the state after each step, stacked as (time + 1, ..., batch).

    Args:
        initial: The first state, (..., batch).
        steps: (time, ..., batch).
        apply: Takes a state through a step. It must accept a further leading dimension on both.
        compose: Joins two stacks of steps, so that applying the result equals applying one and then the other.
    """
    length, batch_size = steps.shape[0], steps.shape[-1]
    # Joining steps costs more arithmetic than it saves in calls, unless the batch is narrow.
    if length <= max(batch_size, 4):
        visited = [initial]
        for step in steps.unbind():
            visited.append(apply(visited[-1], step))
        return torch.stack(visited)

    after_pairs = scan(initial, compose(steps[:-1:2], steps[1::2]), apply=apply, compose=compose)
    states = after_pairs.new_empty((length + 1, *initial.shape))
    states[::2] = after_pairs
    states[1::2] = apply(after_pairs[: (length + 1) // 2], steps[::2])
    return states
