"""Opens a file or standard input, gzipped or not, as bytes or as lines."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import IO, cast

STDIN = "-"
DEFAULT_ENCODING = "utf-8"
# The tokenizers' limit, which can't be imported from them without torch.
MAX_TEXT_LENGTH = 1_000_000
# Room for the longest text, escaped as JSON, and its other columns.
LONGEST_LINE = 16_000_000


def check_length(text: str, name: str = "A text", limit: int = MAX_TEXT_LENGTH) -> None:
    if len(text) > limit:
        raise ValueError(f"{name} is longer than the limit of {limit:,} characters. Split it into parts.")


@dataclass(frozen=True)
class Source:
    """
    Args:
        path: A file, or `-` for standard input.
        format: Replaces the file's extension, such as "csv".
        text_column: The column of the texts, where it is not obvious.
        encoding_advice: What to tell the user if the file is in another encoding.
    """

    path: str
    encoding: str = DEFAULT_ENCODING
    format: str | None = None
    text_column: str | None = None
    encoding_advice: str = "Name its encoding with --encoding, such as utf-16, cp1252 or cp932."

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else self.path

    @property
    def extension(self) -> str:
        return self.format or Path(self.path.lower().removesuffix(".gz")).suffix.removeprefix(".")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        piped = self.path == STDIN
        with open(sys.stdin.fileno() if piped else self.path, "rb", closefd=not piped) as file:
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if self.path.lower().endswith(".gz") else file
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise ValueError(f"{self} is not a whole gzip file: {error}") from error

    def lines(self, *, newline: str | None = None, limit: int = LONGEST_LINE) -> Iterator[str]:
        """Each line, with its end. One of more than `limit` characters is refused without reading the rest of it."""
        try:
            with self.open() as file:
                read = partial(TextIOWrapper(file, self.encoding, newline=newline).readline, limit + 3)
                for number, line in enumerate(iter(read, ""), start=1):
                    line = line.removeprefix("\ufeff")
                    # UTF-16 with no byte-order mark can pass for UTF-8.
                    if number <= 2 and 4 * line.count("\0") > len(line):
                        raise UnicodeError
                    if len(line) > limit:
                        check_length(line.rstrip("\r\n"), f"Line {number} of {self}", limit)
                    yield line
        except UnicodeError as error:
            raise ValueError(f"{self} is not {self.encoding} text. {self.encoding_advice}") from error
        except LookupError as error:
            raise ValueError(f"--encoding {self.encoding} is not a text encoding that Python knows.") from error
