"""What the corpus builders share."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from datasets import DatasetDict, DownloadManager, GeneratorBasedBuilder, List, SplitGenerator, Value

from .files import SourceFiles

Row = dict[str, Any]
SPLITS = ("train", "validation", "test")
SPANS = List({"start": Value("int32"), "end": Value("int32"), "type": Value("string")})


class CorpusBuilder(GeneratorBasedBuilder):
    """A subclass names the sources of each config and yields rows that say which split they belong to."""

    sources: ClassVar[Mapping[str, Sequence[str]]]

    def __init__(self, **kwargs: Any) -> None:
        # Part of the cache's path, so that an upgrade of the code or the labels builds the corpus anew.
        package = sorted(path for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc")
        kwargs.setdefault("hash", hashlib.sha256(b"".join(map(Path.read_bytes, package))).hexdigest()[:16])
        super().__init__(**kwargs)
        self._download_cache = kwargs.get("cache_dir")

    @cached_property
    def files(self) -> SourceFiles:
        return SourceFiles(self.config.data_dir, self._download_cache)

    def load(self) -> DatasetDict:
        if self.config.data_dir is not None:
            # A cached corpus must not hide a file that has gone missing or changed since.
            self._check_sources()
        self.download_and_prepare()
        return self.as_dataset()

    def read_rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def _check_sources(self) -> None:
        for source in self.sources[self.config.name]:
            self.files.check(source)

    def _split_generators(self, dl_manager: DownloadManager) -> list[SplitGenerator]:
        self._check_sources()
        splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
        for row in self.read_rows():
            splits[row["split"]].append({name: row[name] for name in self.info.features})
        # `datasets` takes a list for a list of shards, and a tuple as it is.
        return [SplitGenerator(split, gen_kwargs={"rows": tuple(rows)}) for split, rows in splits.items()]

    def _generate_examples(self, rows: Sequence[Row]) -> Iterator[tuple[int, Row]]:
        yield from enumerate(rows)


def split_by_hash(text: str, test_tenths: int = 1) -> str:
    """Test, validation (one tenth) or train, the same on every machine."""
    tenth = hashlib.sha1(text.encode()).digest()[0] * 10 // 256
    return "test" if tenth < test_tenths else "validation" if tenth == test_tenths else "train"
