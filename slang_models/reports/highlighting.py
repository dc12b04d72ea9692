"""Results as HTML, for the report and for notebooks. A user's markup stays text."""

import html
from collections.abc import Iterable, Mapping

from ..cli.writers import Result, escape_keeping_breaks, mark_spans

COLOURS = {"NEW_WORD": "#f3cdf7", "NEW_SENSE": "#bfe9f2", "benign": "#d5efd5", "hate": "#f9c4c4"}
OTHER_COLOUR = "#fde7a9"


class Html(str):
    """A string that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def highlight(results: Result | Iterable[Result]) -> Html:
    """Show one or more results of a pipeline's `detect` or `moderate`. A span's meaning appears under the pointer."""
    rows = [results] if isinstance(results, Mapping) else list(results)
    if not all(isinstance(row, Mapping) and "text" in row for row in rows):
        raise TypeError("highlight takes the results of a pipeline's detect or moderate, which hold their texts.")
    # The classes keep a notebook from reading what lies between dollar signs as mathematics.
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(paragraph, rows))}</div>')


def paragraph(result: Result) -> str:
    if "label" in result:
        score = f"{result['label']} {result['scores'][result['label']]:.0%}"
        body = f"{mark(score, result['label'])} <bdi>{as_text(result['text'])}</bdi>"
    else:
        body = mark_spans(result, as_text, lambda span: mark(span["word"], span["type"], span.get("meaning")))
    language = ' lang="ja"' if result.get("language") == "ja" else ""
    return f'<p{language} style="margin:.3em 0;white-space:pre-wrap;overflow-wrap:anywhere">{body}</p>'


def mark(text: str, kind: str, title: str | None = None) -> str:
    style = f"background:{COLOURS.get(kind, OTHER_COLOUR)};color:#111;padding:.05em .3em;border-radius:.3em"
    return f'<mark style="{style}" title="{as_text(title or kind)}">{as_text(text)}</mark>'


def as_text(text: str) -> str:
    return html.escape(escape_keeping_breaks(text))
