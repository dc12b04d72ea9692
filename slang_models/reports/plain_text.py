"""A user's text made safe to show, and cut at its spans."""

import re
from collections.abc import Iterator

from ..inference.results import Result

# Control characters but the tab, line separators, the overrides of writing direction, and lone surrogates.
UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape(text: str) -> str:
    return text if text.isprintable() else UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_keeping_breaks(text: str) -> str:
    return "\n".join(map(escape, text.replace("\r\n", "\n").split("\n")))


def one_line(message: object) -> str:
    return escape(" ".join(filter(None, map(str.strip, str(message).split("\n")))))


def pieces(result: Result) -> Iterator[tuple[str, Result | None]]:
    """The stretches of a result's text in turn, each with the span that it is, if it is one."""
    text, done = result["text"], 0
    for span in result["spans"]:
        yield from ((text[done : span["start"]], None), (span["word"], span))
        done = span["end"]
    yield text[done:], None


def masked(result: Result) -> str:
    return "".join(text if span is None else re.sub(r"\S", "*", text) for text, span in pieces(result))


def normalized(result: Result) -> str:
    return "".join(text if span is None or span["plain"] is None else span["plain"] for text, span in pieces(result))
