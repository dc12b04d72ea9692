"""Between spans, which count code points of the text, and tags, which count tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from torch import Tensor

from .modeling.layers.bio import IGNORED_LABEL, BioScheme
from .modeling.text.encoded_texts import Offsets

Span = Mapping[str, Any]
Row = Mapping[str, Any]
Corpus = Mapping[str, Sequence[Row]]


def overlaps(offsets: tuple[int, int], spans: Iterable[Span]) -> bool:
    return any(span["start"] < offsets[1] and offsets[0] < span["end"] for span in spans)


def span_types(rows: Iterable[Row]) -> list[str]:
    return sorted({span["type"] for row in rows for span in row["spans"]})


def spans_to_tags(spans: Iterable[Span], offsets: Offsets, label2id: Mapping[str, int]) -> list[int]:
    """Tag every token that a span touches. `offsets` start and end with the boundary token, which gets -100.

    So does a span of a type that the model lacks, as validation rows may have.
    """
    starts, ends = [start for start, _ in offsets[1:-1]], [end for _, end in offsets[1:-1]]
    tags = [label2id["O"]] * len(starts)
    next_free = 0
    for span in sorted(spans, key=lambda span: span["start"]):
        first = max(bisect_right(ends, span["start"]), next_free)
        next_free = max(bisect_left(starts, span["end"]), first)
        begin, inside = f"B-{span['type']}", f"I-{span['type']}"
        for token in range(first, next_free):
            wanted, other = (begin, inside) if token == first else (inside, begin)
            tags[token] = label2id.get(wanted, label2id.get(other, IGNORED_LABEL))
    return [IGNORED_LABEL, *tags, IGNORED_LABEL]


def logits_to_spans(logits: Tensor, offsets: Callable[[int], Offsets], scheme: BioScheme) -> list[list[dict[str, Any]]]:
    """The spans of each row of a tagger's logits, with `start`, `end`, `type` and `score`.

    `offsets` gives those of a row, and is asked only for the rows that have a span.
    """
    token_scores, tags = logits.softmax(-1).max(-1)
    found = scheme.find_spans(tags)
    columns = (*found, tags[found.row, found.first], scheme.score_spans(tags, token_scores, found))
    spans: list[list[dict[str, Any]]] = [[] for _ in range(len(logits))]
    for row, own in groupby(zip(*(column.tolist() for column in columns), strict=True), key=itemgetter(0)):
        tokens = offsets(row)
        spans[row] = [
            {"start": tokens[first][0], "end": tokens[last][1], "type": scheme.types[tag], "score": score}
            for _, first, last, tag, score in own
        ]
    return spans
