"""The unlabelled text that word2vec and ELMo learn from."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from datasets import load_dataset

from ...corpora import load_corpus
from ...data_builders.files import SourceFiles
from ...data_builders.own_labels import letters, read_written, squeeze
from ...data_builders.sources.japanese_chat import read_japanese_chat
from ...data_builders.sources.open2ch import read_open2ch
from ...modeling.text.limits import check_length
from ...reading.streams import Source

_OWN_SOURCES = {
    "forum": read_open2ch,
    "chat": read_japanese_chat,
    "written": lambda _: (row["text"] for row in read_written("ja")),
}
_HUB_PREFIX = "hub:"


@dataclass
class TextSource:
    """An entry of a recipe's `text`.

    Args:
        source: A UTF-8 file with one text a line, gzipped or not; `hub:NAME` or `hub:NAME:CONFIG` for the `text` column
            of a Hub dataset; or "forum", "chat" or "written" for the text of our Japanese corpus.
        lines: If set, a random sample of this many lines is used.
        repeats: How many times training sees each line in an epoch.
        public: Whether a file or dataset is no secret, so that its rare words and its numbers may join the vocabulary.
    """

    source: str
    lines: int | None = None
    repeats: int = 1
    public: bool = False

    @property
    def is_private(self) -> bool:
        return not self.public and self.source not in _OWN_SOURCES

    @property
    def name(self) -> str:
        return Path(self.source).name.partition(".")[0]


def read_sources(sources: list[TextSource], data_dir: str | None) -> list[list[str]]:
    """The distinct lines of each source, shuffled. With our own text among them, none is a held-out row's."""
    held_out: set[str] = set()
    if any(source.source in _OWN_SOURCES for source in sources):
        for config in ("social", "paper"):
            corpus = load_corpus("japanese", config, data_dir=data_dir)
            held_out.update(letters(text) for split in ("validation", "test") for text in corpus[split]["text"])
    files = SourceFiles(data_dir)
    texts = []
    for source in sources:
        lines = [line for line in dict.fromkeys(map(squeeze, _lines(source.source, files))) if line]
        random.Random(0).shuffle(lines)
        texts.append([line for line in lines[: source.lines] if letters(line) not in held_out])
        if not texts[-1]:
            raise ValueError(f"{source.source} has no text.")
        check_length(max(texts[-1], key=len), f"A line of {source.source}")
    return texts


def _lines(source: str, files: SourceFiles) -> Iterator[str]:
    if source in _OWN_SOURCES:
        yield from _OWN_SOURCES[source](files)
    elif source.startswith(_HUB_PREFIX):
        for row in load_dataset(*source.removeprefix(_HUB_PREFIX).split(":"), split="train"):
            yield from row["text"].split("\n")
    else:
        yield from Source(source, encoding_advice="Save it as UTF-8.").lines()
