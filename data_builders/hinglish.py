"""The Hinglish abuse corpus."""

import html
import re
from collections.abc import Iterator
from typing import ClassVar

from datasets import BuilderConfig, ClassLabel, DatasetInfo, Features, Value

from .builder import CorpusBuilder, Row, split_by_hash
from .hinglish_frames import fill_frames
from .own_labels import letters, read_written, squeeze
from .sources.abuse import ABUSE_READERS
from .sources.everyday_hinglish import EVERYDAY_READERS

_READERS = ABUSE_READERS | EVERYDAY_READERS
_HANDLE = re.compile(r"(?<![A-Za-z0-9*])@\w+")
_NOT_CONTENT = re.compile(r"@user|https?://\S*|\bRT\b")


class HinglishAbuse(CorpusBuilder):
    BUILDER_CONFIGS: ClassVar = [
        BuilderConfig("pooled", description="Every source, with everyday and model-written text; non-commercial"),
        BuilderConfig("davidson", description="English tweets, from Davidson et al."),
        BuilderConfig("hot", description="Hinglish tweets, from Mathur et al., without duplicates; research only"),
        BuilderConfig("hot_published", description="The same with its duplicates, which cross the splits"),
    ]
    DEFAULT_CONFIG_NAME = "pooled"
    sources: ClassVar = {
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
        return DatasetInfo(description=self.config.description, features=Features(columns))

    def read_rows(self) -> Iterator[Row]:
        seen = set()
        for number, row in enumerate(self._source_rows()):
            content = letters(_NOT_CONTENT.sub("", row["text"]))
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
            yield from fill_frames(read_written("hi"))
