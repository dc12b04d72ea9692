"""Tokens with a tag each, as in CoNLL files, turned into a text and its spans."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..modeling.text.scripts import KANA, KANJI
from .columns import Record
from .streams import Source

CONLL_EXTENSIONS = ("conll", "conllu", "bio", "iob", "iob2", "txt")
_TAG = re.compile(r"([BIESLU])[-_](\S+)", re.IGNORECASE)
_JAPANESE = re.compile(f"[{KANA}{KANJI}]")
_TWO_LATIN_WORDS = re.compile(r"[!-~]+ [!-~]{2,}|[!-~]{2,} [!-~]+")
_COMMENT = re.compile(r"-DOCSTART-|# .*[=:]")


def read_conll(source: Source) -> Iterator[Record]:
    """A line holds a token first and its tag last, and a blank line ends a sentence."""
    sentence: list[list[str]] = []
    for number, line in enumerate(chain(source.lines(), [""]), start=1):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
        if cells and (sentence or not _COMMENT.match(line)):
            sentence.append(cells)
        elif sentence:
            tags = [cells[-1] if len(cells) > 1 else "" for cells in sentence]
            yield f"Line {number - len(sentence)} of {source}", [cells[0] for cells in sentence], {"tags": tags}
            sentence = []


def join_tokens(tokens: Any, tags: list[Any]) -> tuple[str, list[dict[str, Any]]]:
    """Tokens are joined by spaces; in Japanese, only two Latin words are. Tags may be BIO, IOB1 or BIOES."""
    if not isinstance(tokens, list) or len(tokens) != len(tags):
        raise ValueError(f"it has {len(tags)} tags, and not a list of as many tokens")
    words, spans = list(map(str, tokens)), list[dict[str, Any]]()
    text, open_type, is_spaced = "", None, not any(map(_JAPANESE.search, words))
    for before, word, tag in zip(["", *words], words, map(str, tags), strict=False):
        if not (match := _TAG.fullmatch(tag)) and tag not in ("O", "o"):
            raise ValueError(f"the tag {tag!r} of {word!r} is unknown; a tag is O, or a type after B- or I-")
        text += " " * bool(text and (is_spaced or _TWO_LATIN_WORDS.fullmatch(f"{before} {word}"))) + word
        prefix, span_type = (match[1].upper(), match[2]) if match else ("O", None)
        if prefix in "IEL" and span_type == open_type:
            spans[-1]["end"] = len(text)
        elif span_type:
            spans.append({"start": len(text) - len(word), "end": len(text), "type": span_type})
        open_type = span_type if prefix in "BI" else None
    return text, spans
