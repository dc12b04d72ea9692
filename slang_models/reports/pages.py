"""One self-contained HTML page about a file's slang, or about what in it needs moderating."""

from collections.abc import Iterable, Sequence

from .highlighting import COLOURS, OTHER_COLOUR, as_text, mark, paragraph
from .summaries import LabelSummary, SlangSummary, Term

_TOP_TERMS = 25
_STYLE = """
body{font:15px/1.5 system-ui,sans-serif;color:#1c1c22;background:#fff;max-width:72em;margin:2em auto;padding:0 1.2em}
h1{font-size:1.7em;margin-bottom:.6em;overflow-wrap:anywhere}h2{font-size:1.2em;margin:1.8em 0 .2em}
.figures{display:flex;flex-wrap:wrap;gap:1em}.figures div{background:#f4f4f7;border-radius:.6em;padding:.7em 1.3em}
.figures b{display:block;font-size:1.9em;line-height:1.2}.note,th{color:#5b5b66;font-size:.9em;font-weight:400}
table{border-collapse:collapse;width:100%;table-layout:fixed}th{text-align:left}
td,th{padding:.35em .7em .35em 0;border-bottom:1px solid #e4e4ea;vertical-align:baseline;overflow-wrap:anywhere}
.bar{display:inline-block;height:.95em;min-width:2px;margin-right:.5em;border-radius:.2em;vertical-align:-.12em;
filter:saturate(2) brightness(.85);print-color-adjust:exact}td p{font-size:.9em}
"""


def slang_page(summary: SlangSummary, name: str) -> str:
    terms = summary.commonest()
    unlisted = [term for term in terms if term.meaning is None]
    figures = {
        f"of {summary.texts:,} texts have slang": f"{summary.with_slang / max(summary.texts, 1):.1%}",
        "uses of slang": f"{summary.spans:,}",
        "terms": f"{len(terms):,}",
        "terms that the glossary lacks": f"{len(unlisted):,}",
    }
    key = f"{mark('A coined word', 'NEW_WORD')} {mark('A standard word in a slang sense', 'NEW_SENSE')}"
    return _page(
        f"Slang in {name}",
        figures,
        f'<h2>Top terms</h2><p class="note">{key}</p>{_terms(terms, with_meanings=True)}',
        '<h2>Not in the glossary</h2><p class="note">New slang shows up here, and so do the model\'s mistakes.</p>',
        _terms(unlisted, with_meanings=False),
    )


def moderation_page(summary: LabelSummary, name: str) -> str:
    total = summary.counts.total()
    rows = (
        [f"<b>{as_text(label)}</b>", _bar(count, max(summary.counts.values()), label), f"{count / total:.1%}"]
        for label, count in summary.counts.items()
    )
    # The first label is the most benign, which a moderator has no need to read.
    posts = (
        f"<h2>Most confident: {as_text(label)}</h2>"
        + ("".join(paragraph(result) for _, result in summary.surest.get(label, [])) or "<p>None.</p>")
        for label in reversed(list(summary.counts)[1:])
    )
    return _page(
        f"Moderation of {name}",
        {"posts": f"{total:,}"},
        f"<h2>Labels</h2>{_table({'Label': 15, 'Posts': 70, 'Share': 15}, rows)}",
        '<p class="note">A model gave these labels. Use them to choose which posts a person reads first.</p>',
        *posts,
    )


def _terms(terms: Sequence[Term], *, with_meanings: bool) -> str:
    if not terms:
        return "<p>None.</p>"
    columns = {"Term": 11, "Uses": 19} | ({"Meaning": 24, "Examples": 46} if with_meanings else {"Examples": 70})
    rows = (
        [
            f"<b>{as_text(term.name)}</b>",
            _bar(term.uses, terms[0].uses, term.span_type),
            *([as_text(term.meaning or "")] if with_meanings else []),
            "".join(paragraph(example) for _, example in term.examples),
        ]
        for term in terms[:_TOP_TERMS]
    )
    return _table(columns, rows)


def _bar(count: int, largest: int, kind: str) -> str:
    style = f"width:{70 * count / largest:.1f}%;background:{COLOURS.get(kind, OTHER_COLOUR)}"
    return f'<span class="bar" style="{style}"></span>{count:,}'


def _table(widths: dict[str, int], rows: Iterable[Sequence[str]]) -> str:
    header = "".join(f'<th style="width:{width}%">{name}</th>' for name, width in widths.items())
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table><tr>{header}</tr>\n{body}</table>"


def _page(title: str, figures: dict[str, str], *sections: str) -> str:
    boxes = "".join(f"<div><b>{value}</b>{name}</div>" for name, value in figures.items())
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        f"<title>{as_text(title)}</title><style>{_STYLE}</style></head><body>",
        f'<h1>{as_text(title)}</h1><div class="figures">{boxes}</div>',
        *sections,
        "</body></html>\n",
    ]
    return "\n".join(lines)
