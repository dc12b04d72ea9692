"""BIO labels: which may follow which, and the spans that a sequence of them marks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .encoded_texts import Floats, Integers, ranges

IGNORED_LABEL = -100
SPAN_TYPES = ("NEW_WORD", "NEW_SENSE")


class TokenSpans(NamedTuple):
    """The first token and the length of each span, in reading order."""

    first: Integers
    lengths: Integers

    def tokens(self) -> Integers:
        return ranges(self.first, self.lengths)

    def mean(self, values: Floats) -> Floats:
        """The mean of the tokens' `values` over each span."""
        return np.add.reduceat(values[self.tokens()], self.lengths.cumsum() - self.lengths) / self.lengths


def tag_of_token(label2id: Mapping[str, int], span_type: str, *, opens: bool, default: int = IGNORED_LABEL) -> int:
    """`B-` for the token that opens a span and `I-` for the others, or whichever of the two the labels have."""
    wanted, other = "BI" if opens else "IB"
    return label2id.get(f"{wanted}-{span_type}", label2id.get(f"{other}-{span_type}", default))


def labels_of(config: Any) -> list[str]:
    """A config's labels, in the order of their ids, which JSON gives as strings."""
    return [label for _, label in sorted((config.id2label or {}).items(), key=lambda item: int(item[0]))]


def bio_labels(span_types: Iterable[str]) -> list[str]:
    return ["O", *(f"{prefix}-{span_type}" for span_type in span_types for prefix in "BI")]


def is_bio(labels: Sequence[str]) -> bool:
    return "O" in labels and all(label == "O" or label[:2] in ("B-", "I-") for label in labels)


class BioScheme:
    """The rules that follow from label names such as `O`, `B-NEW_WORD` and `I-NEW_WORD`.

    A type with no `B-` tag opens its spans with `I-`. One with no `I-` tag has spans of one token, unless the tokens
    are `pieces` of words: then its `B-` tag also continues a span.
    """

    def __init__(self, labels: Sequence[str], *, pieces: bool = False) -> None:
        if not is_bio(labels):
            raise ValueError(f"A tagger's labels must be 'O' and names that start with 'B-' or 'I-', not {labels}.")
        self.labels = list(labels)
        self.outside = self.labels.index("O")
        self.types = [label[2:] for label in labels]
        tag_of = {label: tag for tag, label in enumerate(labels)}
        # For each tag, the one that opens its span, and the one that the span's later tokens have.
        self.first_tags, self.later_tags = (
            np.array([tag_of_token(tag_of, name, opens=opens, default=self.outside) for name in self.types])
            for opens in (True, False)
        )
        tags = np.arange(len(labels))
        may_continue = np.array([label.startswith(("I-", "B-") if pieces else "I-") for label in labels])
        self.may_start = self.first_tags == tags
        # These two are (previous tag, tag).
        self.continues = (self.later_tags[:, None] == tags) & may_continue
        self.may_follow = self.may_start | self.continues
        # (3, tags): the tags that open a span, those that continue one, and `O`.
        outside = tags == self.outside
        self.roles = np.array([self.may_start > outside, self.continues.any(0), outside], np.float32)

    def find_spans(self, tags: Integers, text_starts: Integers) -> TokenSpans:
        """Group the tags of texts, end to end, as the stock pipeline does: a stray `I-` opens a span."""
        joined = np.zeros(len(tags) + 1, bool)
        joined[1:-1] = self.continues[tags[:-1], tags[1:]]
        joined[text_starts] = False
        inside = tags != self.outside
        (first,), (last,) = (inside > joined[:-1]).nonzero(), (inside > joined[1:]).nonzero()
        return TokenSpans(first, last - first + 1)
