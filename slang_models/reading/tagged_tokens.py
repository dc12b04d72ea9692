"""Tokens with a tag each, as in CoNLL files, turned into a text and its spans."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from .columns import Record
from .streams import Source

CONLL_EXTENSIONS = ("conll", "conllu", "bio", "iob", "iob2", "txt")
_TAG = re.compile(r"([BIESLU])[-_](\S+)", re.IGNORECASE)
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_COMMENT = re.compile(r"-DOCSTART-|# .*[=:]")


class BadTokenError(ValueError):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def read_conll(source: Source) -> Iterator[Record]:
    """A line holds a token first and its tag last, and a blank line ends a sentence."""
    sentence: list[list[str]] = []
    for number, line in enumerate(chain(source.lines(), [""]), start=1):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
        if cells and (sentence or not _COMMENT.match(line)):
            sentence.append(cells)
        elif sentence:
            tags = [cells[-1] if len(cells) > 1 else "" for cells in sentence]
            yield number - len(sentence), {"tokens": [cells[0] for cells in sentence], "tags": tags}
            sentence = []


def join_tokens(tokens: Sequence[Any], tags: Sequence[Any]) -> tuple[str, list[dict[str, Any]]]:
    """Tokens are joined by spaces, except in Japanese. Tags may be BIO, IOB1 or BIOES."""
    if len(tokens) != len(tags):
        raise ValueError(f"it has {len(tokens)} tokens and {len(tags)} tags")
    separator = "" if any(_UNSPACED.search(str(token)) for token in tokens) else " "
    spans: list[dict[str, Any]] = []
    start, open_type = 0, None
    for index, (token, tag) in enumerate(zip(map(str, tokens), map(str, tags), strict=True)):
        if not (match := _TAG.fullmatch(tag)) and tag not in ("O", "o"):
            raise BadTokenError(f"the tag {tag!r} is unknown; a tag is O, or a type after B- or I-", index)
        prefix, span_type = (match[1].upper(), match[2]) if match else ("O", None)
        if prefix in "IEL" and span_type == open_type:
            spans[-1]["end"] = start + len(token)
        elif span_type:
            spans.append({"start": start, "end": start + len(token), "type": span_type})
        open_type = span_type if prefix in "BI" else None
        start += len(token) + len(separator)
    return separator.join(map(str, tokens)), spans
