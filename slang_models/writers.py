"""Formats a result as one line of output, in which a user's text can't act on the terminal."""

import json
import re
from collections.abc import Mapping
from typing import Any

Result = Mapping[str, Any]

# Control characters but the tab, line separators, the overrides of writing direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"NEW_WORD": "\x1b[1;35m", "NEW_SENSE": "\x1b[1;36m", "hate": "\x1b[1;31m"}
_OTHER_COLOUR = "\x1b[1;33m"
_RESET = "\x1b[0m"


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_spans(result: Result, *, colour: bool) -> str:
    """The text, with its spans in colour or else in double brackets."""
    text, pieces, done = result["text"], [], 0
    for span in result["spans"]:
        before, after = (_COLOURS.get(span["type"], _OTHER_COLOUR), _RESET) if colour else ("[[", "]]")
        pieces += [escape(text[done : span["start"]]), before, escape(span["word"]), after]
        done = span["end"]
    return "".join(pieces) + escape(text[done:])


def format_label(result: Result, *, colour: bool) -> str:
    """The label, its probability and the text."""
    label = result["label"]
    before, after = (_COLOURS.get(label, _OTHER_COLOUR), _RESET) if colour and label != "benign" else ("", "")
    return f"{before}{escape(label):<7}{after}  {result['scores'][label]:.2f}  {escape(result['text'])}"


def format_jsonl(result: Result) -> str:
    if "spans" in result:
        spans = [
            {key: span[key] for key in ("start", "end", "word", "type")}
            | {"score": round(span["score"], 4), "meaning": span.get("meaning")}
            for span in result["spans"]
        ]
        rounded = {"score": round(result["score"], 4), "spans": spans}
    else:
        rounded = {"scores": {label: round(score, 4) for label, score in result["scores"].items()}}
    line = json.dumps({**result, **rounded}, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
