"""Finds the text in a record, by a column's name or by a dotted path."""

from collections.abc import Iterable, Iterator
from typing import Any
from unicodedata import normalize

from .streams import Source

Fields = dict[str, Any]
# A row's place, such as "Line 2 of in.csv", the value of its text column, and its other fields.
Record = tuple[str, Any, Fields]
Keys = tuple[str, ...]
TEXT_NAMES = ("text", "full_text", "body", "content", "comment", "message")


def fold(name: Any) -> str:
    return normalize("NFKC", str(name)).strip().casefold().rstrip(".。")


class NoTextColumn(ValueError):
    pass


def no_text_column(source: Source, names: Iterable[Any], advice: str = "") -> ValueError:
    problem = f"has no single column {source.text_column!r}" if source.text_column else "has no obvious column of texts"
    listed = ", ".join([repr(str(name)[:60]) for name in names][:40])
    return NoTextColumn(f"{source} {problem}. It has {listed or 'nothing'}. Name one with --text-column.{advice}")


def split_off_texts(records: Iterable[tuple[str, Any]], source: Source, *, whole: bool = False) -> Iterator[Record]:
    """The first record shows where the texts are."""
    keys: Keys = ()
    for place, item in records:
        if not isinstance(item, dict | str | None):
            raise ValueError(f"{place} must be an object or a string, not {type(item).__name__}.")
        fields = item if isinstance(item, dict) else {source.text_column or "text": item}
        keys = keys or find_texts(fields, source, whole=whole)
        if "text" in fields and not source.text_column and fold(keys[0]) != "text":
            raise ValueError(f"{place} has a 'text', which the first row lacks. Name one with --text-column.")
        yield from _follow(keys, place, fields)


def find_texts(fields: Fields, source: Source, *, whole: bool = False) -> Keys:
    """The shallowest path that ends in a wanted name, or the only one. In a `whole` file, it must have no rival."""
    paths = {keys: ".".join(keys) for keys in paths_of(fields, source)}
    wanted = source.text_column or "text"
    endings = tuple(f".{fold(name)}" for name in ([wanted] if source.text_column else TEXT_NAMES))
    found = [keys for keys, path in paths.items() if f".{fold(path)}".endswith(endings)]
    if not source.text_column and not found:
        others = [keys for keys in paths if fold(keys[0]) not in source.labels]
        found = [keys for keys in paths if source.labels and fold(paths[keys]) == "tokens"] or others
    elif source.text_column or not whole or len({keys[0] for keys in found}) == 1:
        ranks = {keys: (len(keys), paths[keys] != wanted, fold(keys[-1]) != fold(wanted)) for keys in found}
        found = [keys for keys in found if ranks[keys] == min(ranks.values())]
    if len(found) != 1:
        raise no_text_column(source, [paths[keys] for keys in found or paths])
    return found[0]


def paths_of(fields: Fields, source: Source) -> Iterator[Keys]:
    for key, value in fields.items():
        items = value if isinstance(value, list) else [value]
        if items and all(isinstance(item, dict) for item in items) and not _holds_labels(key, source):
            yield from ((key, *keys) for item in items[:100] for keys in paths_of(item, source))
        else:
            yield (key,)


def _holds_labels(key: str, source: Source) -> bool:
    """In an annotation tool's export these hold texts too, which must not be taken for the row's."""
    return bool(source.labels) and fold(key) in (*source.labels, "annotations", "predictions", "drafts")


def _follow(keys: Keys, place: str, fields: Any) -> Iterator[Record]:
    """A path that leads through a list gives a row for each of its items."""
    value = fields
    for depth, wanted in enumerate(keys):
        if isinstance(value, list):
            for number, item in enumerate(value, start=1):
                yield from _follow(keys[depth:], f"{place}, item {number},", item)
            return
        names = value if isinstance(value, dict) else {}
        key = wanted if wanted in names else next((name for name in names if fold(name) == fold(wanted)), None)
        if key is None:
            raise ValueError(f"{place} has no {wanted!r}. It has: {', '.join(names) or 'nothing'}.")
        value = names.pop(key) if depth == len(keys) - 1 else names[key]
    yield place, value, fields
