"""From the scores of words to a post's spans, and from those to its label."""

from typing import Any, NamedTuple

import numpy as np

from ..text.bio import labels_of
from ..text.encoded_texts import EncodedTexts, Flags, Floats, Integers

THRESHOLD = 0.5
UNREADABLE = "unreadable"
# A word that scores this much joins a span beside it, so that a threat is marked whole.
_JOINS_A_SPAN = 0.25
_WINNING_MARGIN = 1e-4
# A post is unreadable if its letters of other scripts are this many, or this share of all.
_FOREIGN_LETTERS, _FOREIGN_SHARE = 8, 0.3


class HarmSpans(NamedTuple):
    """The first and last token, the type and the score of each. Types count from 1, as 0 is no harm."""

    first: Integers
    last: Integers
    types: Integers
    scores: Floats


class Verdicts(NamedTuple):
    """For each post. `labels` are places among the model's, and one past the last is `UNREADABLE`."""

    labels: Integers
    harm: Floats
    scores: Floats

    def stock_scores(self) -> Floats:
        """The stock pipeline has no label for an unreadable post. It gets the first harmful one, by a hair."""
        unsure = np.zeros(self.scores.shape[1])
        unsure[:2] = 0.5 - _WINNING_MARGIN, 0.5 + _WINNING_MARGIN
        return np.where(self.labels[:, None] == len(unsure), unsure, self.scores)


class HarmScheme:
    """Each type of span gives a label, and a post gets the last of its spans' labels, or with no span the first."""

    def __init__(self, config: Any) -> None:
        self.labels, self.types = labels_of(config), list(config.span_types)
        # For no harm and then each type.
        self.label_of = np.array([0, *map(self.labels.index, config.span_labels)])
        # (1 + types, labels): whether a type's label is that one or a later one.
        self.reaches = (self.label_of[:, None] >= np.arange(len(self.labels))).astype(np.float32)

    def judge(self, words: Floats, encoded: EncodedTexts, threshold: float, allowed: Flags | None = None) -> Verdicts:
        """
        Args:
            words: (tokens, 1 + types), the probabilities of no harm and of each type.
            allowed: The tokens that count as read, whatever their script.
        """
        harm, types, starts = _harm(words), _types(words), encoded.starts
        labels, by_default = (
            np.maximum.reduceat(self.label_of[types] * _is_flagged(harm, own), starts) for own in (threshold, THRESHOLD)
        )
        of_posts = np.maximum.reduceat(harm, starts)
        # A label's score is what it adds to the worst word, counting from the last label down.
        scores = np.maximum.reduceat(words @ self.reaches, starts).astype(np.float64)
        scores[:, 0], scores[:, 1] = 1, of_posts
        scores[:, :-1] = np.maximum(scores[:, :-1] - scores[:, 1:], 0)
        _make_likeliest(scores, by_default)
        if (letters := encoded.inputs["letters"]).min() < 0:
            foreign = np.maximum(-letters, 0) * (True if allowed is None else ~allowed)
            unread, letters = (np.add.reduceat(own, starts) for own in (foreign, abs(letters)))
            is_unreadable = (unread >= _FOREIGN_LETTERS) | (unread > _FOREIGN_SHARE * letters)
            labels[is_unreadable & (labels == 0)] = len(self.labels)
        return Verdicts(labels, of_posts, scores)


def span_labels(config: Any) -> dict[str, str]:
    """The label that each type of span gives. A classifier of whole posts has none."""
    return dict(zip(getattr(config, "span_types", ()), getattr(config, "span_labels", ()), strict=True))


def find_harm(words: Floats, threshold: float) -> HarmSpans:
    """A span is a run of doubtful words with at least one that reaches the threshold. A change of type ends it."""
    harm = _harm(words)
    (inside,) = _is_flagged(harm, min(threshold, _JOINS_A_SPAN)).nonzero()
    harm, runs = harm[inside], (np.diff(inside, prepend=-2) > 1).cumsum()
    (flagged,) = (harm >= threshold).nonzero()
    if not len(flagged):
        return HarmSpans(flagged, flagged, flagged, harm[:0])
    # Each word takes the type of the flagged one before it in its run, or else of the one after.
    before = np.maximum(flagged.searchsorted(np.arange(len(inside)), "right") - 1, 0)
    source = flagged[np.minimum(before + (runs[flagged[before]] != runs), len(flagged) - 1)]
    kept = runs[source] == runs
    inside, harm, runs, types = inside[kept], harm[kept], runs[kept], _types(words[inside[source[kept]]])
    (opens,) = (np.diff(runs, prepend=-1) | np.diff(types, prepend=-1)).nonzero()
    closes = np.append(opens[1:], len(inside)) - 1
    return HarmSpans(inside[opens], inside[closes], types[opens], np.maximum.reduceat(harm, opens))


def _harm(words: Floats) -> Floats:
    return 1 - words[:, 0]


def _types(words: Floats) -> Integers:
    return words[:, 1:].argmax(1) + 1


def _is_flagged(harm: Floats, threshold: float) -> Flags:
    return (harm >= threshold) & (harm > 0)


def _make_likeliest(scores: Floats, labels: Integers) -> None:
    """The stock pipeline reads the label off the scores. So where another is likelier, the label gets more harm."""
    (rows,) = (scores[np.arange(len(labels)), labels] < 0.5).nonzero()
    if len(rows := rows[labels[rows] > 0]):
        harm, is_chosen = scores[rows, 1:], np.arange(1, scores.shape[1]) == labels[rows, None]
        total, others = harm.sum(1, keepdims=True), harm * ~is_chosen
        rest = others.sum(1, keepdims=True)
        least = np.maximum(total / 2, 1 - total) + _WINNING_MARGIN
        own = np.minimum(np.maximum(total - rest, least), total)
        scores[rows, 1:] = np.where(is_chosen, own, others * (total - own) / np.maximum(rest, 1e-12))
