"""Results as HTML, for notebooks and as self-contained pages. A user's markup stays text."""

from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..inference.results import Result
from .plain_text import escape_keeping_breaks, pieces
from .summaries import LabelSummary, SlangSummary

_TOP_TERMS = 25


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
_templates.globals["pieces"] = pieces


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


def slang_page(summary: SlangSummary, name: str) -> str:
    return _templates.get_template("slang.html").render(summary=summary, name=name, most=_TOP_TERMS)


def moderation_page(summary: LabelSummary, name: str) -> str:
    return _templates.get_template("moderation.html").render(summary=summary, name=name)
