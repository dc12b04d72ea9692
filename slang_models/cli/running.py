"""What the commands share: their input, their model and their count of progress."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..checkpoints import CLASSIFICATION, TAGGING
from ..inference.batching import chunks
from ..inference.choosing import checked_kinds
from ..inference.loading import load
from ..inference.workers import Answer, Work, spread
from ..reading.streams import STDIN, Source
from .live_input import Chunk, LiveChunks

_TASKS = {"tag": TAGGING, "normalize": TAGGING, "terms": TAGGING, "moderate": CLASSIFICATION}
_CONTROLS = ("threshold", "glossary", "ignore", "kinds")
_FORMAT_OF_EXTENSION = {"csv": "csv", "jsonl": "jsonl", "ndjson": "jsonl"}
UNWRITTEN = ("tsv", "json", "parquet", "xlsx", "xls", "ods", "html", "htm", "xml", "pdf", "docx", "zip", "bz2", "xz")


def source_of(options: Namespace) -> Source:
    return Source(
        STDIN if options.input is None else options.input, options.encoding, options.input_format, options.text_column
    )


def format_of(options: Namespace, path: str | None, default: str) -> str:
    extension = Source(path or "").extension
    if options.format is None and extension in UNWRITTEN:
        options.parser.error(f"can't write .{extension}: name a .csv, .jsonl or .txt file, or give --format")
    return options.format or _FORMAT_OF_EXTENSION.get(extension, default)


def read_chunks(source: Source, rows: Iterable[tuple[str, Any]]) -> Iterable[Chunk]:
    if source.path == STDIN or Path(source.path).is_fifo():
        return LiveChunks(rows)
    # Reading the first chunk reports a bad file without waiting for the model.
    row_chunks = chunks(rows)
    return chain(list(islice(row_chunks, 1)), row_chunks)


def answers(work: Work[Answer], row_chunks: Iterable[Chunk], model: Any, *, counted: bool = True) -> Iterator[Answer]:
    """What `work` gives for the rows, in order. Sharing them out would make a live input wait for later rows."""
    is_shared = model.may_fork and not isinstance(row_chunks, LiveChunks)
    rest = _progress(row_chunks) if counted else iter(row_chunks)
    # The first chunk stays whole, as it sets a table's header. The workers then share what it has loaded.
    yield from map(work, islice(rest, 1))
    yield from spread(work, rest) if is_shared else map(work, rest)


def load_model(options: Namespace, name: str | None) -> Any:
    given = {key: value for key in _CONTROLS if (value := getattr(options, key, None)) is not None}
    task = _TASKS.get(options.command)
    if "kinds" in given and (name is None or task == TAGGING):
        try:
            checked_kinds(given["kinds"])
        except ValueError as error:
            options.parser.error(str(error))
    return load(name, task=task, device=options.device, **given)


def _progress(row_chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """A count on stderr once the work has taken a while. A log gets fewer updates than a terminal."""
    from tqdm import tqdm

    interval = 0.5 if sys.stderr.isatty() else 15
    with tqdm(unit=" texts", unit_scale=True, delay=max(interval, 2), mininterval=interval) as count:
        for rows in row_chunks:
            yield rows
            count.update(len(rows))
