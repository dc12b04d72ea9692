"""Decides which words of a user's text may be counted into a vocabulary or a table, where anyone can read them.

A row gets a `shareable` copy, with spaces in place of all the other words. Only that copy is ever counted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..evaluation.ambiguity import FindWords, find_uses
from ..evaluation.scores import slang_forms
from ..inference.batching import chunks
from ..modeling.text.encoded_texts import Offsets
from ..modeling.text.scripts import blank
from ..spans import Row

FEWEST_TEXTS_WITH_A_WORD = 20
_LATIN_RUN = re.compile("[!-~！-～]+")
_NUMBER_OR_ADDRESS = re.compile(r"\d|[@＠]\w|://|\w\w[.．]\w\w")
_NUMBER = re.compile(r"\d|[〇一二三四五六七八九]{3}")


def shareable(row: Row) -> Row:
    return row.get("shareable", row)


def sharing_marked_terms(rows: Sequence[Row], find_words: FindWords) -> list[Row]:
    """For fine-tuning: the terms that the user marked, wherever they stand."""
    kept: list[Offsets] = [[] for _ in rows]
    for number, _, offsets, _ in find_uses(rows, slang_forms(rows), find_words):
        kept[number].append(offsets)
    return list(map(_with_shareable, rows, kept))


def sharing_common_words(rows: Sequence[Row], find_words: FindWords) -> list[Row]:
    """For a new model: the marked terms, and the words that many texts share."""
    texts = [row["text"] for row in rows]
    return list(map(_with_shareable, rows, _common_words(texts, find_words)))


def only_common_words(texts: Sequence[str], find_words: FindWords) -> list[str]:
    return list(map(_only, texts, _common_words(texts, find_words)))


def _common_words(texts: Sequence[str], find_words: FindWords) -> Iterator[Offsets]:
    def words(some: Iterable[str]) -> Iterator[dict[tuple[int, int], str]]:
        for chunk in chunks(some):
            for text, offsets in zip(chunk, find_words(chunk), strict=True):
                text = _LATIN_RUN.sub(lambda run: blank(run) if _NUMBER_OR_ADDRESS.search(run[0]) else run[0], text)
                found = {(start, end): text[start:end].lower() for start, end in offsets[1:-1]}
                yield {at: word for at, word in found.items() if " " not in word and not _NUMBER.search(word)}

    uses = Counter(word for own in words(dict.fromkeys(texts)) for word in set(own.values()))
    return ([at for at, word in own.items() if uses[word] >= FEWEST_TEXTS_WITH_A_WORD] for own in words(texts))


def _with_shareable(row: Row, kept: Offsets) -> Row:
    text = _only(row["text"], [*kept, *((span["start"], span["end"]) for span in row["spans"])])
    return {**row, "shareable": {"text": text, "spans": row["spans"]}}


def _only(text: str, kept: Offsets) -> str:
    characters = [" "] * len(text)
    for start, end in kept:
        characters[start:end] = text[start:end]
    return "".join(characters)
