"""BIO labels: which may follow which, and the spans that a sequence of them marks."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

IGNORED_LABEL = -100


class TokenSpans(NamedTuple):
    """Spans in reading order. Each field has one entry a span; `last` is inclusive."""

    row: Tensor
    first: Tensor
    last: Tensor


class Rules(NamedTuple):
    """`may_start` is (tags,), and the others are (previous tag, tag)."""

    may_start: Tensor
    continues: Tensor
    may_follow: Tensor


@cache
@torch.inference_mode(False)  # training may use what a pipeline made first
def _rules(openers: tuple[int, ...], continuations: tuple[int, ...], device: torch.device) -> Rules:
    tags = range(len(continuations))
    may_start = torch.tensor([tag in openers for tag in tags], device=device)
    continues = torch.tensor([[tag == after for tag in tags] for after in continuations], device=device)
    return Rules(may_start, continues, may_start | continues)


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
            [tag_of.get(f"{prefix}-{name}", tag) for tag, name in enumerate(self.types)] for prefix in "BI"
        )
        self.span_tags = [(tag, self.later_tags[tag]) for tag in sorted({*self.first_tags} - {self.outside})]
        self._continuations = tuple(
            tag if labels[tag].startswith(("I-", "B-") if pieces else "I-") else -1 for tag in self.later_tags
        )

    def rules(self, device: torch.device) -> Rules:
        return _rules(tuple(self.first_tags), self._continuations, device)

    def find_spans(self, tags: Tensor) -> TokenSpans:
        """Group tags (batch, time) as the stock pipeline does: an `I-` with nothing to continue opens a span."""
        inside = tags != self.outside
        joined = self.rules(tags.device).continues[tags[:, :-1], tags[:, 1:]]
        row, first = (inside & ~pad(joined, (1, 0))).nonzero(as_tuple=True)
        _, last = (inside & ~pad(joined, (0, 1))).nonzero(as_tuple=True)
        return TokenSpans(row, first, last)

    def score_spans(self, tags: Tensor, token_scores: Tensor, spans: TokenSpans) -> Tensor:
        """The mean of `token_scores` (batch, time) over each of the `spans` found in `tags`."""
        lengths = spans.last - spans.first + 1
        totals = token_scores.new_zeros(len(lengths))
        return totals.index_add(0, torch.repeat_interleave(lengths), token_scores[tags != self.outside]) / lengths

    def drop_weak_spans(self, tags: Tensor, token_scores: Tensor, threshold: float) -> Tensor:
        """Turn to `O` every span that scores below `threshold`."""
        spans = self.find_spans(tags)
        weak = self.score_spans(tags, token_scores, spans) < threshold
        inside = tags != self.outside
        dropped = inside.masked_scatter(inside, weak.repeat_interleave(spans.last - spans.first + 1))
        return tags.masked_fill(dropped, self.outside)
