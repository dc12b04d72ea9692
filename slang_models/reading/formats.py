"""Each file format as a stream of records."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from io import BytesIO
from itertools import islice
from typing import IO, Any
from zipfile import BadZipFile

from .columns import HEAD_ROWS, Line, Record, filled, named_header, records_of_table
from .delimited import read_delimited
from .streams import Source

Reader = Callable[[Source, Collection[str]], Iterator[Record]]
_LARGEST_JSON = 500_000_000


def read_jsonl(source: Source, names: Collection[str]) -> Iterator[Record]:
    return _json_lines(source.lines(), source)


def read_json(source: Source, names: Collection[str]) -> Iterator[Record]:
    """A list of objects or strings, an object that holds one such list, or JSON Lines."""
    lines, size = [], 0
    for line in source.lines(limit=_LARGEST_JSON):
        lines.append(line)
        if (size := size + len(line)) > _LARGEST_JSON:
            raise ValueError(f"{source} is over the limit of {_LARGEST_JSON:,} characters for JSON. Save it as JSONL.")
    try:
        document = json.loads("".join(lines).strip() or "[]")
    except (json.JSONDecodeError, RecursionError) as error:
        if getattr(error, "msg", None) != "Extra data":
            raise ValueError(f"{source} is not JSON: {error}") from error
        yield from _json_lines(lines, source)
        return
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        is_row = any(name.casefold() in names and isinstance(value, str) for name, value in document.items())
        document = [document] if is_row else lists[0] if len(lists) == 1 else None
    if not isinstance(document, list):
        raise ValueError(f"{source} must hold a list of rows. From pandas, save it with orient='records'.")
    for number, item in enumerate(document, start=1):
        yield number, _as_fields(item, number, source)


def _json_lines(lines: Iterable[str], source: Source) -> Iterator[Record]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                item = json.loads(line)
            except (json.JSONDecodeError, RecursionError) as error:
                raise ValueError(f"Line {number} of {source} is not JSON: {getattr(error, 'msg', error)}.") from error
            yield number, _as_fields(item, number, source)


def _as_fields(item: Any, number: int, source: Source) -> dict[str, Any]:
    if not isinstance(item, dict | str | None):
        raise ValueError(f"{place(number, source)} must be an object or a string, not {type(item).__name__}.")
    return item if isinstance(item, dict) else {source.text_column or "text": item}


def read_parquet(source: Source, names: Collection[str]) -> Iterator[Record]:
    from pyarrow import ArrowException, parquet

    with _seekable(source) as file:
        try:
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            # `datasets` stores a class as a number, and its name in the metadata.
            features = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            rows = (row for batch in table.iter_batches(batch_size=1024) for row in batch.to_pylist())
            yield from with_class_names(rows, features.get("info", {}).get("features", {}))
        except ArrowException as error:
            raise ValueError(f"{source} is not a whole Parquet file: {error}") from error


def with_class_names(rows: Iterable[dict[str, Any]], features: dict[str, Any]) -> Iterator[Record]:
    """Number the rows, and name their classes. `features` are those of `datasets`, as a dict."""

    def named(value: Any, classes: list[str]) -> Any:
        if isinstance(value, list):
            return [named(item, classes) for item in value]
        return classes[value] if value in range(len(classes)) else None

    classes_of = {
        column: feature.get("feature", feature)["names"]
        for column, feature in features.items()
        if isinstance(feature, dict) and feature.get("feature", feature).get("_type") == "ClassLabel"
    }
    for number, row in enumerate(rows, start=1):
        yield number, row | {column: named(row[column], classes) for column, classes in classes_of.items()}


def read_xlsx(source: Source, names: Collection[str]) -> Iterator[Record]:
    """The one sheet that has texts."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def lines(title: str) -> Iterator[Line]:
        for book in (values, typed):
            # Some programs write wrong dimensions, which would cut the sheet short.
            book[title].reset_dimensions()
        for number, (cells, formulas) in enumerate(zip(values[title].values, typed[title].values, strict=True), 1):
            # A text that starts with = may have been saved as a formula, which has no value or an error for one.
            cells = (
                formula if cell in (None, "#NAME?") else cell for cell, formula in zip(cells, formulas, strict=True)
            )
            yield number, [unescape(cell) if isinstance(cell, str) else "" if cell is None else cell for cell in cells]

    with _seekable(source) as file:
        try:
            values, typed = (load_workbook(file, read_only=True, data_only=only) for only in (True, False))
        except (BadZipFile, KeyError) as error:
            raise ValueError(f"{source} is not an xlsx workbook: {error}") from error
        with closing(values), closing(typed):
            heads = {
                sheet.title: list(islice((line for line in lines(sheet.title) if filled(line[1])), HEAD_ROWS))
                for sheet in values.worksheets
            }
            titles = [title for title, head in heads.items() if named_header(head, names) is not None]
            titles = titles or [title for title, head in heads.items() if head]
            if len(titles) > 1:
                raise ValueError(f"{source} has several sheets of rows: {', '.join(titles)}. Save each on its own.")
            for title in titles:
                yield from records_of_table(lines(title), source, names)


@contextmanager
def _seekable(source: Source) -> Iterator[IO[bytes]]:
    """These formats are read from their end, which a pipe or a gzip stream can't do."""
    with source.open() as file:
        yield file if file.seekable() and not source.path.lower().endswith(".gz") else BytesIO(file.read())


def place(number: int, source: Source) -> str:
    return f"{'Row' if source.extension in ('json', 'parquet', 'xlsx', 'dataset') else 'Line'} {number} of {source}"


READERS: dict[str, Reader] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": read_jsonl,
    "ndjson": read_jsonl,
    "parquet": read_parquet,
    "xlsx": read_xlsx,
    "xlsm": read_xlsx,
}
