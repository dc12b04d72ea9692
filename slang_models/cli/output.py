"""Opens where a command writes, so that no input is lost, and a failed run's results are kept under another name."""

import gzip
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import UnsupportedOperation
from pathlib import Path
from typing import Any, TextIO, cast

from ..reading.streams import STDIN


@contextmanager
def open_output(path: str | None, inputs: Iterable[str | None], encoding: str = "utf-8") -> Iterator[TextIO]:
    """`path` is standard output if it is None or `-`. `inputs` are the paths that the command reads.

    A file is written as `NAME.partial`, and gets its name at the end. After a failure, what was flushed stays there.
    """
    to_stdout = path in (None, STDIN)
    target = _identity(sys.stdout if to_stdout else path)
    read = {_identity(sys.stdin if name == STDIN else name) for name in inputs if name} - {None}
    if target in read or (not to_stdout and _identity(f"{path}.partial") in read):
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
    if path.lower().endswith(".zst"):
        raise ValueError(f"{path} can't be written as zstd. End its name with .gz instead.")
    opener: Any = partial(
        gzip.open if path.lower().endswith(".gz") else open, encoding=encoding, errors="backslashreplace", newline=""
    )
    if in_place:
        with opener(final, "wt") as file:
            yield file
        return

    unfinished, has_results = final.with_name(f"{final.name}.partial"), False
    unfinished.unlink(missing_ok=True)
    try:
        with opener(unfinished, "xt") as file:
            if target:
                unfinished.chmod(final.stat().st_mode)
            try:
                yield file
            finally:
                has_results = file.buffer.tell() > 0
    except BaseException as error:
        if not has_results:
            unfinished.unlink(missing_ok=True)
        elif isinstance(error, OSError | ValueError):
            raise ValueError(f"{str(error).removesuffix('.')}. The results before it are in {path}.partial.") from error
        raise
    unfinished.replace(final)


def _identity(file: str | TextIO | None) -> tuple[int, int] | None:
    """The same for every name of one regular file, and None for anything else."""
    with suppress(OSError, UnsupportedOperation, AttributeError):
        status = os.stat(file if isinstance(file, str) else cast(TextIO, file).fileno())  # noqa: PTH116
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None
