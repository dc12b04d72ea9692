"""The parts of results that a report quotes."""

import re

from ..inference.results import Result

LONGEST_TERM = 60
_CONTEXT, _LONGEST_POST = 70, 400
# Half a swear word would escape the mask.
_CUT_START, _CUT_END = re.compile(r"\A[A-Za-z*]+"), re.compile(r"(?<![A-Za-z*])[A-Za-z*]+\Z")
Excerpts = list[tuple[float, Result]]


def keep_surest(kept: Excerpts, score: float, result: Result, count: int) -> None:
    if all(result["text"] != other["text"] for _, other in kept):
        kept[:] = sorted([*kept, (score, result)], key=lambda item: -item[0])[:count]


def around(span: Result, result: Result) -> Result:
    """A result with this one span and its surroundings. `others` has the places and kinds of the other spans there."""
    text, stop = result["text"], min(span["end"], span["start"] + LONGEST_TERM)
    before, after = text[max(span["start"] - _CONTEXT, 0) : span["start"]], text[stop : stop + _CONTEXT]
    before = f"…{_CUT_START.sub('', before)}" if span["start"] > _CONTEXT else before
    after = f"{_CUT_END.sub('', after)}…" if stop + _CONTEXT < len(text) else after
    shown, shift = before + (word := text[span["start"] : stop]) + after, span["start"] - len(before)
    return {
        "text": shown,
        "language": result["language"],
        "spans": [{**span, "word": word, "start": len(before), "end": len(before) + len(word)}],
        "others": [
            (max(own["start"] - shift, 0), own["end"] - shift, own["kind"])
            for own in result["spans"]
            if own["end"] > shift and own["start"] - shift < len(shown)
        ],
    }


def cut_down(result: Result) -> Result:
    """Of a long post, the part that has its surest span."""
    text, surest = result["text"], max(result["spans"], key=lambda span: span["score"], default={"start": 0})
    start = max(min(surest["start"] - _CONTEXT, len(text) - _LONGEST_POST), 0)
    end, shift = start + _LONGEST_POST, start - (start > 0)
    spans = [
        {**span, "start": span["start"] - shift, "end": stop - shift, "word": text[span["start"] : stop]}
        for span in result["spans"]
        if start <= span["start"] < (stop := min(span["end"], end))
    ]
    return {**result, "text": "…" * (start > 0) + text[start:end] + "…" * (end < len(text)), "spans": spans}
