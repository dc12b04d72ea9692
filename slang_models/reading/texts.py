"""The texts of a file, each with the other columns of its row."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from .columns import Fields, Record, find_text_column, fold
from .delimited import read_delimited
from .formats import READERS, place
from .streams import MAX_TEXT_LENGTH, Source, check_length

FORMATS = ("text", "csv", "tsv", "json", "jsonl", "parquet", "xlsx")
_UNREAD = ("xls", "ods", "numbers", "zip", "docx", "pdf", "bz2", "xz", "zst")


def read_texts(source: Source) -> Iterator[tuple[str, Fields]]:
    """In a plain file, each line is a text. Blank lines count there, so that results line up with the input."""
    if source.extension in READERS or source.extension in _UNREAD or source.text_column:
        for number, value, fields in split_off_texts(read_records(source), source):
            yield as_text(value, number, source), fields
    else:
        no_fields: Fields = {}
        for line in source.lines(limit=MAX_TEXT_LENGTH):
            yield line.removesuffix("\n"), no_fields


def read_records(source: Source, other_names: Collection[str] = ()) -> Iterator[Record]:
    """`other_names` are columns to expect beside the texts."""
    if source.extension in _UNREAD:
        raise ValueError(f"{source} is in a format that is not read. Save it as one of: {', '.join(FORMATS)}.")
    names = {fold(source.text_column or "text"), *other_names}
    return READERS.get(source.extension, read_delimited)(source, names)


def split_off_texts(
    records: Iterable[Record], source: Source, other_names: Collection[str] = ()
) -> Iterator[tuple[int, Any, Fields]]:
    """Each record's number, the value of its text column, and its other fields."""
    column = None
    for number, fields in records:
        if column is None:
            column = find_text_column(list(fields), source, other_names)
            first, is_guess = number, source.text_column is None and fold(column) not in ("text", "tokens")
        # Each row of JSON has keys of its own.
        if is_guess and any(fold(name) == "text" for name in fields):
            raise ValueError(f"{place(first, source)} has no 'text', as later rows do.")
        key = column if column in fields else next((name for name in fields if fold(name) == fold(column)), None)
        if key is None:
            raise ValueError(f"{place(number, source)} has no {column!r}. It has: {', '.join(fields) or 'nothing'}.")
        yield number, fields.pop(key), fields


def as_text(value: Any, number: int, source: Source) -> str:
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{place(number, source)} has a {type(value).__name__} where its text should be.")
    text = "" if value is None else str(value)
    if len(text) > MAX_TEXT_LENGTH:
        check_length(text, place(number, source))
    return text
