"""Decides what a user means by leaving unmarked a span that the model finds: "this is no slang", or nothing."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from ...evaluation.scores import Rows, slang_forms, span_form
from ...spans import Row, Span, overlaps
from ..label_checks import TRUST_ADVICE

logger = logging.getLogger(__name__)
# On recent posts, over 60% of a bundled model's spans score this much, and under 10% of its false alarms.
_SURE = 0.95
_FEWEST_MARKED_FORMS, _SHARE_MARKED_WHEN_THOROUGH = 3, 0.8
_FEWEST_SURE_FORMS, _SHARE_SURE_WHEN_UNREAD = 8, 0.3
_FEWEST_TEXTS_TO_CORRECT = 5


@dataclass
class Reading:
    """
    Args:
        rows: With the model's spans added where the user's labels are partial.
        false_alarms: The forms of the model's spans that the user denies.
        corrected: Those that are denied again and again, and never marked. They are not rehearsed.
        overturned: Those of them that the model takes for slang in any context. It is taught the opposite.
    """

    rows: list[Row]
    false_alarms: set[str]
    corrected: set[str]
    overturned: set[str]


def read_unmarked(rows: Sequence[Row], found: Rows, *, trust: bool) -> Reading:
    """`found` are the model's spans in `rows`. Rows with spans, and rows with none, are each judged as a group."""
    unmarked = [
        [span for span in spans if not overlaps((span["start"], span["end"]), row["spans"])]
        for row, spans in zip(rows, found, strict=True)
    ]
    is_partial = {True: False, False: False}
    if not trust:
        is_partial = {True: _marks_only_some(rows, found, unmarked), False: _were_not_read(rows, unmarked)}
    completed: list[Row] = []
    filled, scores = [], defaultdict[str, dict[str, float]](dict)
    for row, spans in zip(rows, unmarked, strict=True):
        if is_partial[bool(row["spans"])]:
            filled += [(row, span) for span in spans]
            completed.append({**row, "spans": sorted([*row["spans"], *spans], key=lambda span: span["start"])})
        else:
            completed.append(row)
            for span in spans:
                scores[span_form(row["text"], span)][row["text"]] = span["score"]
    if filled:
        row, span = max(filled, key=lambda pair: pair[1]["score"])
        example = f"{row['place']} leaves {span['word']!r} unmarked"
        if not any(row["spans"] for row in rows):
            raise ValueError(
                f"{example}, and the rows have {len(filled)} such spans, so they seem not to be labelled yet. "
                f"[] means that a text has no slang; leave the others blank. {TRUST_ADVICE}"
            )
        notice = "%s. Not all the slang seems to be marked, so the model's own spans (%d) are kept beside yours. %s"
        logger.warning(notice, example, len(filled), TRUST_ADVICE)

    fewest = min(_FEWEST_TEXTS_TO_CORRECT, len({row["text"] for row in rows}) / 2)
    corrected = {form for form, texts in scores.items() if len(texts) >= fewest} - slang_forms(rows)
    if corrected:
        notice = (
            "These are never marked, so the model will unlearn them: %s. To keep a slang sense, mark it in some rows."
        )
        logger.warning(notice, ", ".join(map(repr, sorted(corrected))))
    overturned = {form for form in corrected if median(scores[form].values()) >= _SURE}
    return Reading(completed, set(scores), corrected, overturned)


def _marks_only_some(rows: Sequence[Row], found: Rows, unmarked: Rows) -> bool:
    """Rows with spans are partial until they show otherwise, by marking most of the slang that the model is sure of."""
    sure, left = (
        Counter(
            span_form(row["text"], span)
            for row, spans in zip(rows, side, strict=True)
            if row["spans"]
            for span in filter(_is_sure, spans)
        )
        for side in (found, unmarked)
    )
    # Both count, as one term that is marked in every row would outnumber all the rest.
    marked = sure - left
    shares = marked.total() / max(sure.total(), 1), len(marked) / max(len(sure), 1)
    return len(marked) < _FEWEST_MARKED_FORMS or min(shares) < _SHARE_MARKED_WHEN_THOROUGH


def _were_not_read(rows: Sequence[Row], unmarked: Rows) -> bool:
    """Rows with none are trusted, unless they hold well-known slang of many kinds, as unlabelled text does."""
    spans = [(row, span) for row, own in zip(rows, unmarked, strict=True) if not row["spans"] for span in own]
    sure = [span_form(row["text"], span) for row, span in spans if _is_sure(span)]
    return len(set(sure)) >= _FEWEST_SURE_FORMS and len(sure) >= _SHARE_SURE_WHEN_UNREAD * len(spans)


def _is_sure(span: Span) -> bool:
    return span["score"] >= _SURE
