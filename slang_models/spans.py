"""Between spans, which count code points of the text, and tags, which count tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from .inference.results import FoundSpan
from .modeling.text.bio import IGNORED_LABEL, BioScheme, tag_of_token
from .modeling.text.encoded_texts import EncodedTexts, Floats, Integers, Offsets
from .modeling.text.terms import Matches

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
        for token in range(first, next_free):
            tags[token] = tag_of_token(label2id, span["type"], opens=token == first)
    return [IGNORED_LABEL, *tags, IGNORED_LABEL]


def tags_to_spans(
    tags: Integers, probabilities: Floats, texts: Sequence[str], encoded: EncodedTexts, scheme: BioScheme
) -> list[list[FoundSpan]]:
    """The spans of each text, from the tags of their tokens. Only the texts that have one are asked for offsets."""
    spans: list[list[FoundSpan]] = [[] for _ in texts]
    if not np.count_nonzero(tags - scheme.outside):
        return spans
    found = scheme.find_spans(tags, encoded.starts)
    rows = encoded.starts.searchsorted(found.first, "right") - 1
    scores = found.mean(probabilities[np.arange(len(tags)), tags])
    columns = (rows, found.first - encoded.starts[rows], found.lengths, tags[found.first], scores)
    for row, own in groupby(zip(*(column.tolist() for column in columns), strict=True), key=itemgetter(0)):
        text, tokens = texts[row], encoded.offsets[row]
        for _, first, length, tag, score in own:
            start, end = tokens[first][0], tokens[first + length - 1][1]
            spans[row].append(
                {"word": text[start:end], "start": start, "end": end, "type": scheme.types[tag], "score": score}
            )
    return spans


def in_other_tokens(matches: Matches, source: EncodedTexts, target: EncodedTexts) -> Matches:
    """The same matches, for another split of the same texts. Each takes the tokens that it touches."""
    matches, moved = matches.take(matches.first.argsort()), []
    rows = (source.starts.searchsorted(matches.first, "right") - 1).tolist()
    for row, own in groupby(zip(rows, *(column.tolist() for column in matches), strict=True), key=itemgetter(0)):
        offsets, inner = source.offsets[row], target.offsets[row][1:-1]
        for _, first, length, use in own:
            at = first - source.starts[row]
            start = bisect_right(inner, offsets[at][0], key=itemgetter(1))
            end = bisect_left(inner, offsets[at + length - 1][1], key=itemgetter(0))
            moved += [(target.starts[row] + 1 + start, end - start, use)] if end > start else []
    return Matches(*np.array(moved, np.int64).reshape(-1, 3).T)
