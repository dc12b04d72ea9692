"""Forum posts from the Open2ch dialogue corpus."""

from collections.abc import Iterator
from zipfile import ZipFile

from ..files import SourceFiles

_LINE_BREAK = "__BR__"


def read_open2ch(files: SourceFiles) -> Iterator[str]:
    with ZipFile(files.path("open2ch", "ranking.zip")) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".tsv")):
            for line in archive.read(name).decode().split("\n"):
                yield from (post.replace(_LINE_BREAK, " ") for post in line.split("\t")[1:])
    for path in files.paths("open2ch-livejupiter"):
        # These were published as SentencePiece tokens.
        for line in path.read_bytes().decode().split("\n"):
            yield line.replace(" ", "").replace("▁", " ").replace(_LINE_BREAK, " ")
