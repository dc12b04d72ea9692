"""Opens a file or standard input, compressed or not, as bytes or as lines."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from ..modeling.text.limits import check_length

STDIN, DEFAULT_ENCODING = "-", "utf-8"
# A line has room for the longest text, escaped as JSON, and its other columns.
LONGEST_LINE, LARGEST_FILE = 16_000_000, 500_000_000
_zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
# Reddit's dumps need the largest window that zstd has.
_open_zstd = partial(_zstd.open, options={_zstd.DecompressionParameter.window_log_max: 31})
_UNPACK: dict[str, Any] = {".gz": gzip.open, ".zst": _open_zstd}
# Bytes that were not decoded, and UTF-16 with no byte-order mark, which can pass for UTF-8.
_MISREAD = re.compile("[\udc80-\udcff]|\\A\0?(?:[^\0]\0){3}")


@dataclass(frozen=True)
class Source:
    """`path` is `-` for standard input, `format` replaces its extension, and `labels` are columns beside the texts."""

    path: str
    encoding: str = DEFAULT_ENCODING
    format: str | None = None
    text_column: str | None = None
    labels: tuple[str, ...] = ()
    encoding_advice: str = "Name its encoding with --encoding, such as utf-16, cp1252 or cp932."

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else self.path

    @property
    def extension(self) -> str:
        return self.format or Path(re.sub(r"\.(gz|zst)$", "", self.path.lower())).suffix[1:]

    @contextmanager
    def open(self, *, whole: bool = False) -> Iterator[IO[bytes]]:
        """A format that is read `whole` gets a file that it can seek in: a stream is first copied to the disk."""
        piped, unpack = self.path == STDIN, _UNPACK.get(Path(self.path.lower()).suffix)
        with open(sys.stdin.fileno() if piped else self.path, "rb", closefd=not piped) as file:
            stream: Any = unpack(file) if unpack else file
            try:
                if whole and (unpack or not file.seekable()):
                    packed, stream = stream, TemporaryFile()  # noqa: SIM115
                    while stream.write(packed.read(1 << 20)):
                        if stream.tell() > LARGEST_FILE:
                            raise ValueError(f"{self} is over the limit of 500 MB once unpacked. Save it as JSONL.")
                    stream.seek(0)
                yield stream
            except (EOFError, zlib.error, gzip.BadGzipFile, _zstd.ZstdError) as error:
                raise ValueError(f"{self} is not a whole compressed file: {error}") from error
            finally:
                stream.close()

    def lines(self, *, newline: str | None = None, whole: bool = False) -> Iterator[str]:
        """Each line with its end, or the `whole` file as one. A line over the limit is not read to its end."""
        number, limit = 1, LARGEST_FILE if whole else LONGEST_LINE
        try:
            with self.open(whole=whole) as file:
                text = TextIOWrapper(file, self.encoding, "surrogateescape", newline)
                for number, line in enumerate(iter(partial(text.read if whole else text.readline, limit + 1), ""), 1):
                    if (number == 1 or not line.isascii()) and _MISREAD.search(line):
                        raise UnicodeError
                    if len(line) > limit:
                        check_length(line, f"Line {number} of {self}", limit)
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise ValueError(f"Line {number} of {self} is not {self.encoding} text. {self.encoding_advice}") from error
        except LookupError as error:
            raise ValueError(f"--encoding {self.encoding} is not a text encoding that Python knows.") from error
