"""The Hinglish abuse corpus."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar

from datasets import BuilderConfig, ClassLabel, DatasetInfo, Features, Value

from .builder import SPANS, CorpusBuilder, Row, split_by_hash
from .hinglish_frames import written_rows
from .own_labels import join_labels, letters, squeeze
from .sources.abuse import ABUSE_READERS
from .sources.everyday_hinglish import EVERYDAY_READERS, read_hinglish_top
from .sources.open_posts import OPEN_READERS

_READERS = ABUSE_READERS | EVERYDAY_READERS
_HANDLE = re.compile(r"(?<![A-Za-z0-9*])@\w+")
_NOT_CONTENT = re.compile(r"@user|https?://\S*|\bRT\b")


class HinglishAbuse(CorpusBuilder):
    BUILDER_CONFIGS: ClassVar = [
        BuilderConfig("open", description="Model-labelled spans in posts that allow commercial use, and written rows"),
        BuilderConfig("pooled", description="Posts with their publishers' labels, and everyday text; non-commercial"),
        BuilderConfig("davidson", description="English tweets, from Davidson et al."),
        BuilderConfig("hot", description="Hinglish tweets, from Mathur et al., without duplicates; research only"),
        BuilderConfig("hot_published", description="The same with its duplicates, which cross the splits"),
    ]
    DEFAULT_CONFIG_NAME = "pooled"
    sources: ClassVar = {
        "open": (*OPEN_READERS, "hinglish-top"),
        "pooled": tuple(_READERS),
        "davidson": ("davidson",),
        "hot": ("hot",),
        "hot_published": ("hot",),
    }

    def _info(self) -> DatasetInfo:
        columns = {
            "text": Value("string"),
            "label": ClassLabel(names=["benign", "abusive", "hate"]),
            "source": Value("string"),
        }
        if self.config.name == "open":
            columns["spans"] = SPANS
        return DatasetInfo(description=self.config.description, features=Features(columns))

    def read_rows(self) -> Iterator[Row]:
        return self._open_rows() if self.config.name == "open" else self._published_rows()

    def _open_rows(self) -> Iterator[Row]:
        labelled = join_labels("hi", chain.from_iterable(read(self.files) for read in OPEN_READERS.values()))
        requests = (
            {"text": squeeze(text), "spans": [], "source": "hinglish-top", "split": split_by_hash(content_of(text))}
            for text, _ in read_hinglish_top(self.files)
        )
        seen = set()
        # Of a post's copies, one that is held out stays.
        for row in sorted([*labelled, *requests, *written_rows()], key=lambda row: row["split"] == "train"):
            if (content := content_of(row["text"])) not in seen:
                seen.add(content)
                yield {**row, "label": label_of(row["spans"])}

    def _published_rows(self) -> Iterator[Row]:
        seen = set()
        for number, row in enumerate(self._source_rows()):
            content = content_of(row["text"])
            # HOT is small, so a fifth of it is for testing.
            test_tenths = 2 if row["source"] == "hot" else 1
            if content and content not in seen:
                seen.add(content)
                yield {"split": split_by_hash(content, test_tenths), **row}
            elif self.config.name == "hot_published":
                yield {"split": split_by_hash(f"{number} {content}", test_tenths), **row}

    def _source_rows(self) -> Iterator[Row]:
        for source in self.sources[self.config.name]:
            for text, label in _READERS[source](self.files):
                yield {"text": _HANDLE.sub("@user", squeeze(html.unescape(text))), "label": label, "source": source}
        if self.config.name == "pooled":
            yield from ({**row, "label": label_of(row["spans"])} for row in written_rows())


def content_of(text: str) -> str:
    """The same for a post's copies."""
    return letters(_NOT_CONTENT.sub("", text))


def label_of(spans: Sequence[Row]) -> str:
    return "hate" if any(span["type"] == "IDENTITY" for span in spans) else "abusive" if spans else "benign"
