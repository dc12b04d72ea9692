"""Reddit comments from GoEmotions and tweets from TweetEval. Their publishers masked the names and handles."""

from collections.abc import Iterator

from ..files import SourceFiles


def read_goemotions(files: SourceFiles) -> Iterator[str]:
    return (line.split("\t")[0] for line in _lines(files, "goemotions"))


def read_tweeteval(files: SourceFiles) -> Iterator[str]:
    return _lines(files, "tweeteval")


def _lines(files: SourceFiles, source: str) -> Iterator[str]:
    for path in files.paths(source):
        with path.open(encoding="utf-8", newline="\n") as lines:
            yield from (line.rstrip("\n") for line in lines)
