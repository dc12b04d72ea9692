"""Formats a result as one line of output, in which a user's text can't act on the terminal."""

import json
import re
from collections.abc import Mapping
from typing import Any

Result = Mapping[str, Any]

# Control characters but the tab, line separators, the overrides of writing direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"NEW_WORD": "\x1b[1;35m", "NEW_SENSE": "\x1b[1;36m"}
_OTHER_COLOUR = "\x1b[1;33m"
_RESET = "\x1b[0m"


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_pretty(result: Result, *, colour: bool) -> str:
    """The text, with its spans in colour or else in double brackets."""
    text, pieces, done = result["text"], [], 0
    for span in result["spans"]:
        before, after = (_COLOURS.get(span["type"], _OTHER_COLOUR), _RESET) if colour else ("[[", "]]")
        pieces += [escape(text[done : span["start"]]), before, escape(span["word"]), after]
        done = span["end"]
    return "".join(pieces) + escape(text[done:])


def format_jsonl(result: Result) -> str:
    spans = [
        {key: span[key] for key in ("start", "end", "word", "type")}
        | {"score": round(span["score"], 4), "meaning": span.get("meaning")}
        for span in result["spans"]
    ]
    line = json.dumps({**result, "score": round(result["score"], 4), "spans": spans}, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
