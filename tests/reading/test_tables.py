"""Random tables, written by the usual libraries, are read back cell for cell."""

import csv
import io
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from pyarrow import Table, parquet

from slang_models.reading.streams import Source
from slang_models.reading.texts import read_texts

PIECES = [
    '"',
    '""',
    ",",
    ";",
    "\t",
    "|",
    "\n",
    " ",
    "'",
    "\\",
    "text",
    "body",
    "id",
    "lol",
    "草",
    "また今度",
    "、",
    "😀",
    "7",
]
CELLS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@st.composite
def tables(draw):
    others = draw(st.lists(st.sampled_from(["id", "user", "type", "日付"]), max_size=3, unique=True))
    names = draw(st.permutations(["text", *others]))
    row = st.fixed_dictionaries(dict.fromkeys(names, CELLS)).filter(lambda row: "".join(row.values()).strip())
    return names, draw(st.lists(row, min_size=1, max_size=12))


def delimited(names, rows, path, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([names, *([row[name] for name in names] for row in rows)])
    path.write_bytes(text.getvalue().encode())


def workbook(names, rows, path):
    book = Workbook()
    for cells in [names, *([row[name] for name in names] for row in rows)]:
        book.active.append(cells)
    book.save(path)


WRITERS = {
    "commas.csv": delimited,
    "semicolons.csv": lambda *table: delimited(*table, delimiter=";", lineterminator="\n"),
    "quoted.csv": lambda *table: delimited(*table, quoting=csv.QUOTE_ALL),
    "tabs.tsv": lambda *table: delimited(*table, delimiter="\t"),
    "lines.jsonl": lambda _, rows, path: path.write_text("\n".join(map(json.dumps, rows))),
    "list.json": lambda _, rows, path: path.write_text(json.dumps(rows, indent=1)),
    "table.parquet": lambda _, rows, path: parquet.write_table(Table.from_pylist(rows), path),
    "book.xlsx": workbook,
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=100)
@given(table=tables())
def test_a_table_is_read_back(tmp_path_factory, name, table):
    names, rows = table
    # Lines that each have all the columns are taken for rows with a stray quote, and the reader says so.
    assume(name != "tabs.tsv" or not any("\t" in cell and "\n" in cell for row in rows for cell in row.values()))
    WRITERS[name](names, rows, path := tmp_path_factory.getbasetemp() / name)
    assert [{**fields, "text": text} for text, fields in read_texts(Source(str(path)))] == rows
