"""Parquet and xlsx."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from .columns import Fields, Record, split_off_texts
from .streams import LONGEST_LINE, Source
from .tables import Line, distinct_names, find_header, rows_of_table

logger = logging.getLogger(__name__)
# A call, a cell's address, or a calculation. Some programs also save a text such as "=) nice" as a formula.
_FORMULA = re.compile(r'[A-Z]\(|\b[A-Z]{1,3}\$?\d|^=["\d]')


class Formula(str):
    """A formula that was saved without its value."""


def _refuse_bomb(source: Source, sizes: Iterable[tuple[int, int]]) -> None:
    if any(unpacked > LONGEST_LINE + 100 * packed for packed, unpacked in sizes):
        raise ValueError(f"{source} unpacks to over 100 times its size, which is the limit. Save it as CSV.")


def read_parquet(source: Source) -> Iterator[Record]:
    from pyarrow import ArrowException, parquet

    with source.open(whole=True) as file:
        try:
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            for group in map(table.metadata.row_group, range(table.num_row_groups)):
                if group.total_byte_size > LONGEST_LINE * (group.num_rows + 1):
                    raise ValueError(f"{source} has rows over the limit of {LONGEST_LINE:,} bytes.")
                parts = map(group.column, range(group.num_columns))
                _refuse_bomb(source, ((part.total_compressed_size, part.total_uncompressed_size) for part in parts))
            # `datasets` stores a class as a number, and its name in the metadata.
            features = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", "{}")).get("info", {})
            names = distinct_names([name or "column" for name in table.schema_arrow.names])
            # One stored value can fill every row of a batch, so a batch is one row.
            batches = table.iter_batches(1, use_threads=False)
            rows = (row for batch in batches for row in batch.rename_columns(names).to_pylist())
            yield from read_dataset(rows, features.get("features", {}), source)
        except ArrowException as error:
            raise ValueError(f"{source} is not a whole Parquet file: {error}") from error


def read_dataset(rows: Iterable[Fields], features: Fields, source: Source) -> Iterator[Record]:
    """`features` are those of `datasets`, as a dict. They name the classes that the rows give as numbers."""

    def named(value: Any, names: dict[int, str]) -> Any:
        return list(map(names.get, value)) if isinstance(value, list) else names.get(value)

    kinds = {name: feature.get("feature", feature) for name, feature in features.items() if isinstance(feature, dict)}
    classes = {name: dict(enumerate(own["names"])) for name, own in kinds.items() if own.get("_type") == "ClassLabel"}
    rows = (row | {name: named(row[name], classes[name]) for name in classes} for row in rows)
    return split_off_texts(((f"Row {number} of {source}", row) for number, row in enumerate(rows, start=1)), source)


def read_xlsx(source: Source) -> Iterator[Record]:
    """Every visible sheet that has a header. The rows of several get a column `sheet`."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def value(saved: Any, typed: Any) -> Any:
        if typed.data_type == "f" and saved.value in (None, "#NAME?") and saved.data_type != "str":
            formula = getattr(typed.value, "text", str(typed.value))
            return Formula(formula) if _FORMULA.search(formula) else formula
        if isinstance(saved.value, str):
            # An escaped emoji is two surrogates.
            return unescape(saved.value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return "" if saved.value is None else saved.value

    def lines(title: str) -> Iterator[Line]:
        for book in books:
            # Some programs write wrong dimensions, which would cut the sheet short.
            book[title].reset_dimensions()
        for number, rows in enumerate(zip(*(book[title].rows for book in books), strict=True), start=1):
            yield number, list(map(value, *rows))

    try:
        with source.open(whole=True) as file:
            _refuse_bomb(source, ((part.compress_size, part.file_size) for part in ZipFile(file).filelist))
            books = [load_workbook(file, read_only=True, data_only=only) for only in (True, False)]
            tables, problems = {}, [] if books[0].worksheets else [f"{source} is Strict Open XML. Save it as CSV."]
            for title, state in ((sheet.title, sheet.sheet_state) for sheet in books[0].worksheets):
                try:
                    if state != "visible":
                        raise ValueError(f"The sheet {title!r} of {source} is hidden.")
                    if header := find_header(lines(title), named := replace(source, path=f"{source}, sheet {title!r}")):
                        tables[title] = rows_of_table(lines(title), header, named, "Row")
                except ValueError as error:
                    problems.append(str(error))
            if problems and not tables:
                raise ValueError(" ".join(problems))
            for problem in problems:
                logger.warning("A sheet is left out: %s", problem)
            for title, rows in tables.items():
                sheet = {"sheet": title} if len(tables) > 1 else {}
                yield from ((place, text, sheet | fields) for place, text, fields in rows)
    except (OSError, ValueError):
        raise
    except Exception as error:  # openpyxl's errors have no common base
        raise ValueError(f"{source} is not an xlsx workbook that can be read ({error}). Save it as CSV.") from error
