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
def _rules(labels: tuple[str, ...], device: torch.device) -> Rules:
    may_start = torch.tensor([not label.startswith("I-") for label in labels], device=device)
    continues = torch.tensor([[label == f"I-{previous[2:]}" for label in labels] for previous in labels], device=device)
    return Rules(may_start, continues, may_start | continues)


def bio_labels(span_types: Iterable[str]) -> list[str]:
    return ["O", *(f"{prefix}-{span_type}" for span_type in span_types for prefix in "BI")]


def is_bio(labels: Sequence[str]) -> bool:
    return "O" in labels and all(label == "O" or label[:2] in ("B-", "I-") for label in labels)


class BioScheme:
    """The rules that follow from label names such as `O`, `B-NEW_WORD` and `I-NEW_WORD`."""

    def __init__(self, labels: Sequence[str]) -> None:
        if not is_bio(labels):
            raise ValueError(f"A tagger's labels must be 'O' and names that start with 'B-' or 'I-', not {labels}.")
        self.labels = list(labels)
        self.outside = self.labels.index("O")
        self.types = [label[2:] for label in labels]
        # The `B-` and `I-` tag of each type. One that has no `I-` tag has its `B-` twice.
        self.span_tags = [
            (tag, self.labels.index(f"I-{label[2:]}") if f"I-{label[2:]}" in labels else tag)
            for tag, label in enumerate(labels)
            if label.startswith("B-")
        ]

    def rules(self, device: torch.device) -> Rules:
        return _rules(tuple(self.labels), device)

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
