"""The Japanese slang corpus."""

from collections.abc import Iterator
from itertools import chain
from typing import ClassVar

from datasets import BuilderConfig, DatasetInfo, Features, Value

from .builder import SPANS, CorpusBuilder, Row
from .japanese_paper import paper_rows
from .own_labels import join_labels, read_written
from .sources.japanese_chat import read_japanese_chat
from .sources.open2ch import read_open2ch

_TYPES = {"bln": "NEW_WORD", "sem": "NEW_SENSE"}


class JapaneseSlang(CorpusBuilder):
    BUILDER_CONFIGS: ClassVar = [
        BuilderConfig("social", description="Model-labelled forum posts and chat turns, and model-written rows"),
        BuilderConfig("paper", description="40 words in model-labelled sentences, as slang and literally"),
    ]
    DEFAULT_CONFIG_NAME = "social"
    sources: ClassVar = dict.fromkeys(
        ("social", "paper"), ("open2ch", "open2ch-livejupiter", "real-persona-chat", "mrmp-chat")
    )

    def _info(self) -> DatasetInfo:
        names = ["source", "sampling"] if self.config.name == "social" else ["source", "term", "term_type"]
        columns = {"text": Value("string"), "spans": SPANS} | {name: Value("string") for name in names}
        return DatasetInfo(description=self.config.description, features=Features(columns))

    def read_rows(self) -> Iterator[Row]:
        labelled = map(_typed, join_labels("ja", chain(read_open2ch(self.files), read_japanese_chat(self.files))))
        if self.config.name == "paper":
            # Rows that were picked for being hard would skew the comparison.
            return paper_rows([row for row in labelled if row["sampling"] != "uncertain"])
        return chain(labelled, map(_typed, read_written("ja")))


def _typed(row: Row) -> Row:
    return {**row, "spans": [{"start": start, "end": end, "type": _TYPES[kind]} for start, end, kind in row["spans"]]}
