"""The recurrence under the forward-backward and Viterbi algorithms, for many texts at once."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np

from .encoded_texts import Floats, Integers, batches_by_length

_LONGEST_LOOP = 200


class Sweep:
    """Carries a weight for each tag along texts, from the left and, given a second direction, from the right too.

    Args:
        transitions, first: For each direction, (tags, tags) and (tags,).
        total: `np.add` for the weight of all the paths, and `np.maximum` for that of the best.
    """

    def __init__(self, transitions: Sequence[Floats], first: Sequence[Floats], total: np.ufunc) -> None:
        self.first, self.total = np.array(first), total
        self._follow: Any = np.ndarray.dot if total is np.add else _best_products
        # The directions lie side by side, so one matrix product moves them both.
        self.same_direction = np.kron(np.eye(len(first)), np.ones_like(transitions[0]))
        self.transitions = self.same_direction * np.tile(np.concatenate(transitions), len(first))

    def __call__(self, weights: Floats, starts: Integers, lengths: Integers) -> Sequence[Floats]:
        """For each direction, what reaches each token, (tokens, tags), up to a factor for the token."""
        directions, tags = self.first.shape
        if len(lengths) == 1 and len(weights) <= _LONGEST_LOOP:
            visited = np.concatenate((weights, weights[::-1])[:directions], axis=1)
            self._run(self.first.ravel(), visited)
            return (visited[:, :tags], visited[::-1, tags:])[:directions]

        # Padding is read from the last token, and written to a spare one.
        reaching, ways = np.empty((directions, len(weights) + 1, tags)), np.arange(directions)
        for rows in batches_by_length(lengths):
            own, longest = lengths[rows, None], int(lengths[rows[0]])
            pieces = isqrt(longest) if longest > _LONGEST_LOOP else 1
            steps = np.arange(-(-longest // pieces) * pieces).reshape(pieces, -1).T[..., None, None]
            tokens = np.where(steps < own, starts[rows, None] + np.where(ways, own - 1 - steps, steps), len(weights))
            # (time, pieces, rows, directions, tags)
            visited = weights.take(tokens, axis=0, mode="clip")
            state = self.first if pieces == 1 else self._enter_pieces(visited)
            self._run(state.reshape(-1, self.first.size), visited.reshape(len(visited), -1, self.first.size))
            reaching[ways, tokens] = visited
        return list(reaching[:, :-1])

    def _run(self, state: Floats, visited: Floats) -> None:
        """Replace each step's weights by what reaches that step."""
        for weights in visited:
            leaving = state * weights
            weights[...] = state
            state = self._follow(leaving, self.transitions)
            state /= state.dot(self.same_direction)

    def _enter_pieces(self, visited: Floats) -> Floats:
        """What reaches the start of each piece of a long text, so that its pieces can be swept side by side."""
        # From each tag at a piece's start to each tag after its end: (tags, pieces, rows, directions, tags).
        across: Floats = np.eye(visited.shape[-1])[:, None, None, None]
        for weights in visited:
            across = self._follow((across * weights).reshape(-1, self.first.size), self.transitions).reshape(
                -1, *weights.shape
            )
            across /= across.sum((0, -1), keepdims=True)
        entering: Floats = np.empty(visited.shape[1:])
        entering[0] = self.first
        for piece in range(1, len(entering)):
            state = self.total.reduce(np.moveaxis(entering[piece - 1], -1, 0)[..., None] * across[:, piece - 1], axis=0)
            entering[piece] = state / state.sum(-1, keepdims=True)
        return entering


def _best_products(state: Floats, transitions: Floats) -> Floats:
    return np.maximum.reduce(state[..., None] * transitions, axis=-2)
