"""Where a glossary's terms stand in texts, and how that changes the scores of spans."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bio import BioScheme
from .count_table import CountTable
from .encoded_texts import Flags, Floats, Integers, ranges

# Checkpoints hold keys that were made with it. Products overflow, which keeps their last 64 bits.
_MULTIPLIER = np.array(0x5851F42D4C957F2D, np.int64)
_USE, _GOES_ON = TERM_COLUMNS = range(2)


class Use(IntEnum):
    """How often a term is slang. A user's terms count for more, since the network has never seen them as slang."""

    NEVER = 0
    RARELY = 1
    OFTEN = 2
    ALWAYS = 3
    OWN_RARELY = 4
    OWN_OFTEN = 5
    OWN_ALWAYS = 6


# Of two matches that overlap, the one that ranks higher here stays, or else the longer.
_RANKS = np.array([0, 0, 1, 1, 0, 2, 2])
_OWN_WEIGHTS = [3.0, 6.5, 60.0]
WEIGHT_NAMES = ("unlisted", "rarely", "often", "always")


def term_table(keys: Integers, lengths: Integers, uses: NDArray[Any]) -> CountTable:
    """A table of terms, whose tokens' `keys` come end to end. Each start of a longer term has a row too."""
    at = lengths.cumsum() - lengths
    at, left, uses = (own[lengths > 0] for own in (at, lengths - 1, uses))
    phrases, rows = [keys[at]], []
    while True:
        rows.append(np.stack([uses * (left == 0), left > 0], axis=1))
        if not (going := left > 0).any():
            return _table(np.concatenate(phrases), np.concatenate(rows))
        at, left, uses = at[going] + 1, left[going] - 1, uses[going]
        phrases.append(phrases[-1][going] * _MULTIPLIER + keys[at])


def revised(terms: CountTable, added: CountTable, removed: CountTable) -> CountTable:
    """A term that is both there and `added` keeps its use."""
    keys = np.concatenate([terms.keys[:-1], added.keys[:-1]])
    rows = np.concatenate([terms.values[:-1], added.values[:-1]])
    rows[removed(keys)[:, _USE] > 0, _USE] = Use.NEVER
    return _table(keys, rows)


def _table(keys: Integers, rows: NDArray[Any]) -> CountTable:
    """Of the rows with one key, the first that has a use gives it."""
    order = np.argsort(rows[:, _USE] == Use.NEVER, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    values = rows[order[firsts]].astype(np.uint8)
    values[distinct.searchsorted(keys[rows[:, _GOES_ON] > 0]), _GOES_ON] = 1
    return CountTable.from_sorted(distinct, values, np.int64)


class Matches(NamedTuple):
    """The first token, the length and the `Use` of each."""

    first: Integers
    lengths: Integers
    uses: NDArray[Any]

    @property
    def last(self) -> Integers:
        return self.first + self.lengths - 1

    def take(self, which: NDArray[Any]) -> "Matches":
        return Matches(self.first[which], self.lengths[which], self.uses[which])

    def under(self, own: "Matches") -> "Matches":
        """With a user's matches, each of which replaces one of the same tokens."""
        kept = self.take(~np.isin(self.first << 32 | self.lengths, own.first << 32 | own.lengths))
        return Matches(*map(np.concatenate, zip(kept, own, strict=True)))

    def without_overlaps(self) -> "Matches":
        if len(self.first) < 2 or self.lengths.max() == 1:
            return self
        tokens, strengths = ranges(self.first, self.lengths), np.empty_like(self.first)
        strengths[np.lexsort((-self.first, self.uses, self.lengths, _RANKS[self.uses]))] = np.arange(len(strengths))
        strongest = np.zeros(tokens.max() + 1, np.int64)
        np.maximum.at(strongest, tokens, strengths.repeat(self.lengths))
        return self.take(np.maximum.reduceat(strongest[tokens], self.lengths.cumsum() - self.lengths) == strengths)


NO_MATCHES = Matches(*np.zeros((3, 0), np.int64))


def find_terms(table: CountTable, keys: Integers, may_start: Flags | None = None) -> Matches:
    """Every match in texts end to end. None crosses from one to the next, as no term holds a boundary token."""
    rows = table(keys) if may_start is None else table(keys) * may_start[:, None]
    (first,), (going,) = rows[:, _USE].nonzero(), rows[:, _GOES_ON].nonzero()
    found, phrases, length = [Matches(first, np.ones_like(first), rows[first, _USE])], keys[going], 1
    while len(going := going[: going.searchsorted(len(keys) - length)]):
        phrases = phrases[: len(going)] * _MULTIPLIER + keys[going + length]
        rows, length = table(phrases), length + 1
        if len(ended := rows[:, _USE].nonzero()[0]):
            found.append(Matches(going[ended], np.full_like(ended, length), rows[ended, _USE]))
        (unfinished,) = rows[:, _GOES_ON].nonzero()
        going, phrases = going[unfinished], phrases[unfinished]
    return found[0] if len(found) == 1 else Matches(*map(np.concatenate, zip(*found, strict=True)))


def term_scores(matches: Matches, count: int, scheme: BioScheme, weights: Mapping[str, float] | None) -> Floats:
    """What to add to the scores of `count` tokens, (tokens, tags), so that each span gains one of the `weights`.

    A span that is exactly a match gains that of its use, and any other that of `unlisted`. A chain scores tokens, not
    spans, so every span pays `unlisted` where it opens, and a match pays the difference at its last token. A span that
    enters a match elsewhere than at its start, or runs on past its end, gives that back.
    """
    of_uses = np.array([*(weights[name] if weights else 0 for name in WEIGHT_NAMES), *_OWN_WEIGHTS], np.float32)
    # Opening a span, continuing one, and staying outside. The spare row is for a match at the very end.
    changes = np.zeros((count + 1, 3), np.float32)
    changes[:, 0] = of_uses[Use.NEVER]
    if len(matches.first):
        first, lengths, uses = matches
        gains, after = of_uses[uses] - of_uses[Use.NEVER], first + lengths
        changes[after - 1, np.minimum(lengths - 1, 1)] += gains
        changes[after, 1] -= (gains := np.maximum(gains, 0))
        if lengths.max() > 1:
            inner = np.maximum(lengths - 2, 0)
            changes[first, 1] -= gains * (lengths > 1)
            changes[ranges(first + 1, inner), 0] -= gains.repeat(inner)
            # A head with no CRF would otherwise tag the last token alone.
            forced = matches.take(uses == Use.OWN_ALWAYS)
            changes[ranges(forced.first, forced.lengths), 2] -= of_uses[Use.OWN_ALWAYS]
    return changes[:-1] @ scheme.roles
