"""Our model-labelled spans, which ship without their text, and our model-written sentences."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from .builder import Row

LABELS = Path(__file__).with_name("labels")


def squeeze(text: str) -> str:
    return " ".join(text.split())


def letters(text: str) -> str:
    """The same for copies of a text in another case or punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


def text_key(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:12]


def read_labels(language: str) -> list[Row]:
    with gzip.open(LABELS / f"{language}-labelled.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def join_labels(language: str, texts: Iterable[str]) -> Iterator[Row]:
    """Give each labelled row its `text`, found by key among the sources' `texts`."""
    text_of = {text_key(text): text for text in map(squeeze, texts)}
    for row in read_labels(language):
        yield {"text": text_of[row.pop("key")], **row}


def read_jsonl(name: str) -> list[Row]:
    with (LABELS / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_written(language: str) -> Iterator[Row]:
    for row in read_jsonl(f"{language}-written"):
        yield {**row, "source": "written", "sampling": "written", "split": "train"}


def unlabelled(language: str, texts: Iterable[str]) -> list[str]:
    """The distinct `texts`, less the rows of every labelled split and their copies."""
    distinct = dict.fromkeys(map(squeeze, texts))
    keys = {row["key"] for row in read_labels(language)}
    labelled = {letters(text) for text in distinct if text_key(text) in keys}
    return [text for text in distinct if text and letters(text) not in labelled]
