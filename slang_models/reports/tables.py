"""A tally as the rows of a table."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from ..glossary.entries import CANDIDATE_COLUMN
from .masking import Mask
from .periods import label
from .tally import Tally
from .trends import Candidate

Row = dict[str, Any]
CANDIDATE_COLUMNS = ("term", "meaning", CANDIDATE_COLUMN, "score", "texts", "growth", "groups", "example", "example_2")


def term_columns(*, by_period: bool, by_group: bool) -> list[str]:
    cell = ["period"] * by_period + ["group"] * by_group
    return ["term", "kind", "meaning", "uses", "texts", "rate_per_1000", *cell, "all_texts"]


def term_rows(tally: Tally) -> Iterator[Row]:
    """The commonest term first, with a row for each period and group that has it."""
    for term in tally.commonest():
        described = {"term": term.name, "kind": term.kind, "meaning": term.meaning}
        for cell in sorted(term.texts, key=lambda cell: (cell[0] or date.max, cell[1] is None, cell[1])):
            (start, group), texts, total = cell, term.texts[cell], tally.texts[cell]
            yield described | {
                "uses": texts + term.repeats[cell],
                "texts": texts,
                "rate_per_1000": round(1000 * texts / total, 4),
                "period": start and label(start, tally.period),
                "group": group,
                "all_texts": total,
            }


def candidate_rows(candidates: list[Candidate], mask: Mask) -> Iterator[Row]:
    """They are a glossary once their meanings are typed in, so a term is never masked."""
    for rank, (term, score, growth, groups) in enumerate(candidates, start=1):
        examples = [" ".join(mask.excerpt(own)["text"].split()) for _, own in term.examples]
        cells = [term.name, "", rank, round(score, 3), term.text_count, growth and round(growth, 2), groups or None]
        yield dict(zip(CANDIDATE_COLUMNS, [*cells, *examples, None], strict=False))
