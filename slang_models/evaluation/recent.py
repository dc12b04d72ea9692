"""Scores a tagger on a file of recent posts, beside a plain word list."""

from collections import Counter
from collections.abc import Callable, Sequence

from ..glossary.own import Glossaries
from ..inference.tagger import Tagger
from ..spans import Row, Span, overlaps
from .ambiguity import FindWords, find_uses
from .mistakes import find_spans
from .scores import Rows, score_tagger, slang_forms

Tag = Callable[[Sequence[Row]], Rows]


def word_list(train_rows: Sequence[Row], find_words: FindWords) -> Tag:
    """Flags every form that is slang in at least half of its uses in training, the longest first."""
    found = find_uses(train_rows, slang_forms(train_rows), find_words)
    uses = Counter((form, is_slang) for _, form, _, is_slang in found)
    listed = {form for form, _ in uses if uses[form, True] >= uses[form, False]}

    def tag(rows: Sequence[Row]) -> Rows:
        spans: list[list[Span]] = [[] for _ in rows]
        found = find_uses([{"text": row["text"], "spans": []} for row in rows], listed, find_words)
        for row, _, (start, end), _ in sorted(found, key=lambda use: -len(use[1])):
            if not overlaps((start, end), spans[row]):
                spans[row].append({"start": start, "end": end, "type": "listed"})
        return spans

    return tag


def score_recent(tagger: Tagger, rows: Sequence[Row], train_rows: Sequence[Row]) -> dict[str, object]:
    """The span F1 of both, on all the rows and on those of each `source`, and the share of spans in the glossary."""
    both = find_spans(tagger, rows), word_list(train_rows, tagger.featurizer.word_offsets)(rows)
    groups = {"All": list(range(len(rows)))}
    for at, row in enumerate(rows):
        groups.setdefault(row["source"], []).append(at)
    span_f1 = {
        name: [score_tagger([found[at] for at in places], [rows[at] for at in places])["span_f1"] for found in both]
        for name, places in sorted(groups.items(), key=lambda group: (group[0] != "All", group[0]))
    }
    words, glossary = [row["text"][span["start"] : span["end"]] for row in rows for span in row["spans"]], Glossaries()
    covered = sum(glossary.look_up(tagger.language, word) is not None for word in words)
    return {"rows": len(rows), "span_f1": span_f1, "in_glossary": covered / max(len(words), 1)}
