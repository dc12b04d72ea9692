"""Results as HTML, for notebooks and as self-contained pages. A user's markup stays text."""

from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..inference.results import Result
from . import contrasts
from .charts import bar_chart
from .lines import csv_table
from .masking import OFFENSIVE_KINDS, Mask
from .moderation import LabelSummary
from .periods import label
from .plain_text import escape_keeping_breaks, pieces
from .tables import CANDIDATE_COLUMNS, candidate_rows
from .tally import Tally
from .trends import Difference, Trends
from .views import VIEWS, in_views

_TOP_TERMS, _MORE_TERMS, _CHANGES, _GROUPS, _MARKS, _CANDIDATES = 20, 500, 12, 48, 6, 20


def _without_control_characters(value: Any) -> Any:
    # What a macro gives is a subclass, and is safe already.
    return escape_keeping_breaks(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_without_control_characters,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(pieces=pieces, bar_chart=bar_chart, label=label, contrasts=contrasts, views=VIEWS)


class Html(str):
    """A string that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def highlight(results: Result | Iterable[Result]) -> Html:
    """Show one or more results of `detect` or `moderate`. A span's meaning appears under the pointer."""
    rows = [results] if isinstance(results, Mapping) else list(results)
    if not all(isinstance(row, Mapping) and "text" in row for row in rows):
        raise TypeError("highlight takes the results of detect or moderate, which hold their texts.")
    return Html(_templates.get_template("notebook.html").render(results=rows))


def slang_page(tally: Tally, mask: Mask, name: str) -> str:
    trends, terms = Trends(tally), tally.commonest()
    changes, candidates, marks = trends.changes(), trends.candidates(), list(trends.marks_of_groups().items())
    groups = [(group, _shown(own, _MARKS)) for group, own in marks[:_GROUPS]]
    # A masked term would be of no use in a glossary.
    rows = candidate_rows([own for own in candidates if mask(own.term.name) == own.term.name], mask)
    return _templates.get_template("slang.html").render(
        name=name,
        tally=tally,
        trends=trends,
        mask=mask,
        terms=terms,
        first_view="all" if all(term.kind in OFFENSIVE_KINDS for term in terms) else "clean",
        rising=_shown([own for own in changes if own.contrast.log_odds > 0], _CHANGES),
        fading=_shown([own for own in changes if own.contrast.log_odds < 0], _CHANGES),
        groups=[(group, sorted({view for _, views in group[1] for view in views})) for group in groups],
        groups_left_out=len(marks) - len(groups),
        top=in_views(((term, term.kind) for term in terms), _TOP_TERMS),
        more=in_views(((term, term.kind) for term in terms), _MORE_TERMS, skip=_TOP_TERMS),
        candidates=candidates[:_CANDIDATES],
        glossary="\n".join(csv_table(CANDIDATE_COLUMNS, rows, for_terminal=True)),
    )


def _shown(differences: Iterable[Difference], most: int) -> list[tuple[Difference, list[str]]]:
    return in_views(((own, own.term.kind) for own in differences), most)


def moderation_page(summary: LabelSummary, name: str) -> str:
    return _templates.get_template("moderation.html").render(summary=summary, trends=Trends(summary.tally), name=name)
