"""Reads the texts that a user wants tagged."""

import sys
from collections.abc import Iterator
from functools import partial

from .modeling.limits import MAX_TEXT_LENGTH, check_length

STDIN = "-"
DEFAULT_ENCODING = "utf-8"


def read_lines(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """Each line of a file, or of stdin, as a text. Blank lines count, so that results line up with the input."""
    name = "standard input" if path == STDIN else path
    try:
        with open(sys.stdin.fileno() if path == STDIN else path, encoding=encoding, closefd=path != STDIN) as file:
            # A line that is too long is refused without reading the rest of it.
            for number, line in enumerate(iter(partial(file.readline, MAX_TEXT_LENGTH + 2), ""), start=1):
                text = line.removesuffix("\n").removeprefix("\ufeff")
                check_length(text, f"Line {number} of {name}")
                yield text
    except UnicodeError as error:
        raise ValueError(
            f"{name} is not {encoding} text. Name its encoding with --encoding, such as utf-16, cp1252 or cp932."
        ) from error
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is not a text encoding that Python knows.") from error
