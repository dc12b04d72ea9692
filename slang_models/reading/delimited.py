"""CSV and TSV, with whichever separator the header has."""

import csv
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from .columns import HEAD_ROWS, Line, Record, filled, header_finders, records_of_table
from .streams import LONGEST_LINE, Source

_SEPARATORS = ",;\t|"
# Spreadsheets don't quote another locale's separator, so a single column is read with one that no text has.
_NO_SEPARATOR = "\udc00"


def read_delimited(source: Source, names: Collection[str]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = source.lines(newline="")
    head = list(islice(lines, HEAD_ROWS))
    return records_of_table(_rows(chain(head, lines), _find_separator(head, names), source), source, names)


def _find_separator(lines: list[str], names: Collection[str]) -> str:
    heads = {
        separator: [row for row in enumerate(csv.reader(lines, delimiter=separator)) if filled(row[1])]
        for separator in _SEPARATORS
    }
    for find_header in header_finders(names):
        headers = {separator: head[at] for separator, head in heads.items() if (at := find_header(head)) is not None}
        if headers:
            separator = min(headers, key=lambda separator: (headers[separator][0], -len(headers[separator][1])))
            return separator if len(headers[separator][1]) > 1 else _NO_SEPARATOR
    return _NO_SEPARATOR


def _rows(lines: Iterable[str], separator: str, source: Source) -> Iterator[Line]:
    """Files of tabs or of one column are often written with no quoting, so there a stray quote is part of the text."""
    lines, taken, returned = iter(lines), [], deque[str]()

    def next_line() -> str | None:
        if (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
        return line

    number, reader = 1, csv.reader(iter(next_line, None), delimiter=separator, strict=True)
    while True:
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if separator not in ("\t", _NO_SEPARATOR):
                raise ValueError(
                    f"Line {number} of {source} has a quote that is stray or not closed ({error}). "
                    'Put quotes around the cell, and write each quote inside it as "".'
                ) from error
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(separator)
            reader = csv.reader(iter(next_line, None), delimiter=separator, strict=True)
        if cells is None:
            return
        yield number, cells
        number += len(taken)
        taken.clear()
