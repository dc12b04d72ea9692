"""CSV and TSV, with whichever separator the header has."""

import csv
import logging
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import chain, islice, tee

from .columns import Record
from .streams import LONGEST_LINE, Source
from .tables import Line, extent, find_header, has_known_name, rows_of_table

logger = logging.getLogger(__name__)
# Spreadsheets don't quote another locale's separator, so a single column is read with one that no text has.
_NO_SEPARATOR = "\udc00"
# Python 3.10's reader refuses a NUL, so it passes through as another character that no text has.
_NUL = "\udc01"


def read_delimited(source: Source, given: Iterator[str]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    (lines,) = tee((line.replace("\0", _NUL) for line in given), 1)
    separator_at: dict[int, str] = {}
    if header := find_header(_head(copy(lines), source, separator_at), source):
        yield from rows_of_table(_rows(lines, header, separator_at[header], source), header, source)


def _head(lines: Iterator[str], source: Source, separator_at: dict[int, str]) -> Iterator[Line]:
    """The first rows, each split by the separator that shows a known name in it, or else that splits it most."""
    number = 1
    while next(copy(lines), None) is not None:
        readers = {sign: csv.reader(islice(copy(lines), 20), delimiter=sign) for sign in (_NO_SEPARATOR, *",;\t|")}
        rows = {sign: next(reader) for sign, reader in readers.items()}
        best = max(rows, key=lambda sign: (has_known_name(rows[sign], source), len(rows[sign])))
        separator_at[number] = best
        yield number, rows[best]
        number += len(list(islice(lines, readers[best].line_num)))


def _rows(lines: Iterator[str], header: int, separator: str, source: Source) -> Iterator[Line]:
    """Many files are written with no quoting, so a quote that is stray is part of its text."""
    number, width = 1, 0
    for line in lines:
        cells, more = line.rstrip("\r\n").split(separator), 0
        with suppress(csv.Error):
            reader = csv.reader(chain([line], copy(lines)), delimiter=separator, strict=True)
            quoted = next(reader)
            if reader.line_num > 1 and _are_rows([line, *islice(copy(lines), reader.line_num - 1)], separator, width):
                logger.warning("The quote in line %d of %s is read as text, as rows follow it.", number, source)
            else:
                cells, more = quoted, reader.line_num - 1
        width = len(cells) if number == header else width
        if len(cells) > width > 0 and extent(cells) > width:
            advice = 'Put quotes around its text, and write each quote inside it as "".'
            raise ValueError(f"Line {number} of {source} has more cells than the header. {advice}")
        yield number, [cell.replace(_NUL, "\0") for cell in cells]
        number += 1 + len(list(islice(lines, more)))


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether lines between two quotes each have all the columns. Texts are full of commas, so those need ids too."""
    rows = [line.split(separator) for line in lines if line.strip()]
    numbered = [cells[0][:1].isdigit() for cells in rows]
    is_likely = (separator == "\t" and not numbered[0]) or (all(numbered) and (separator == "\t" or len(rows) > 2))
    return is_likely and all(len(cells) == width for cells in rows)
