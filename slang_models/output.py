"""Opens where a command writes, so that a failed run leaves no file that looks whole and no input is overwritten."""

import gzip
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import UnsupportedOperation
from pathlib import Path
from typing import Any, TextIO, cast

from .reading.streams import STDIN


@contextmanager
def open_output(path: str | None, inputs: Iterable[str | None], encoding: str = "utf-8") -> Iterator[TextIO]:
    """`path` is standard output if it is None or `-`. `inputs` are the paths that the command reads."""
    to_stdout = path in (None, STDIN)
    target = _identity(sys.stdout if to_stdout else path)
    if target and target in [_identity(sys.stdin if name == STDIN else name) for name in inputs if name]:
        raise ValueError(f"{'Standard output' if to_stdout else path} is also an input. Write to another file.")
    if path is None or to_stdout:
        yield sys.stdout
        sys.stdout.flush()
        return

    # A device or a pipe can't be replaced, and keeps nothing that could look whole.
    in_place = Path(path).exists() and not target
    final = Path(path) if in_place else Path(path).resolve()
    if not final.parent.is_dir():
        raise ValueError(f"The folder of {path} does not exist.")
    unfinished = final if in_place else final.with_name(f".{final.name}.{os.getpid()}.unfinished")
    opener: Any = gzip.open if path.lower().endswith(".gz") else open
    try:
        with opener(unfinished, "wt", encoding=encoding, errors="backslashreplace", newline="") as file:
            if target:
                unfinished.chmod(final.stat().st_mode)
            yield cast(TextIO, file)
        if not in_place:
            unfinished.replace(final)
    finally:
        if not in_place:
            unfinished.unlink(missing_ok=True)


def _identity(file: str | TextIO | None) -> tuple[int, int] | None:
    """The same for every name of one regular file, and None for anything else."""
    with suppress(OSError, UnsupportedOperation, AttributeError):
        status = os.stat(file if isinstance(file, str) else cast(TextIO, file).fileno())  # noqa: PTH116
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None
