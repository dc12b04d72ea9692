"""What a trained tagger is to learn from a user's rows, and the rows on which it rehearses what it knows."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import islice
from operator import itemgetter

from ...data_builders.own_labels import read_written
from ...evaluation.ambiguity import FindWords, find_uses
from ...evaluation.mistakes import find_spans
from ...evaluation.scores import Rows, score_tagger, span_form
from ...inference.tagger import Tagger
from ...spans import Corpus, Row
from ..privacy import sharing_marked_terms
from .augmentation import transplant
from .unmarked import read_unmarked

_FEWEST_REHEARSED = 2500
_PROBES = 1000
_TRANSPLANTS = 150
_CONTRASTS, _CONTRASTS_OF_A_ROW = 200, 10
_WEIGHT_OF_A_MISS = 10
_SPAN_KEY = itemgetter("start", "end", "type")


@dataclass
class Lesson:
    """
    Args:
        corpus: The user's splits, completed where their labels are partial.
        rehearsal: Our written sentences, as the model tags them now, less those with a term that is to change.
        probes: More such sentences, which are not rehearsed, and so show what the model has kept.
        false_alarms, overturned: See `Reading`.
    """

    corpus: Corpus
    rehearsal: list[Row]
    probes: list[Row]
    false_alarms: set[str]
    overturned: set[str]

    def kept_by(self, tagger: Tagger) -> float:
        """The span F1 of `tagger` against the model that it was."""
        found = find_spans(tagger, self.probes)
        has_spans = any(found) or any(row["spans"] for row in self.probes)
        return score_tagger(found, self.probes)["span_f1"] if has_spans else 1.0


def plan_lesson(tagger: Tagger, corpus: Corpus, seed: int, *, trust_labels: bool) -> Lesson:
    generator, find_words = random.Random(seed), tagger.featurizer.word_offsets
    rows = sharing_marked_terms(corpus["train"], find_words)
    given = [*rows, *corpus["validation"]]
    found = find_spans(tagger, given)
    reading = read_unmarked(given, found, trust=trust_labels)
    if not reading.false_alarms and not any(row["spans"] for row in rows):
        raise ValueError("No training row has a span, and the model finds none in them, so there is nothing to learn.")

    taught = _taught_forms(rows, found)
    texts = list(dict.fromkeys(row["text"] for row in read_written(tagger.language)))
    written: list[Row] = [{"text": text, "spans": []} for text in generator.sample(texts, len(texts))]
    changed = {number for number, *_ in find_uses(written, taught | reading.corrected, find_words)}
    others = (row["text"] for number, row in enumerate(written) if number not in changed)
    tagged = tagger.detect(list(islice(others, _PROBES + max(len(rows), _FEWEST_REHEARSED))))
    count = min(_PROBES, len(tagged) // 3)
    probes, rehearsal = tagged[:count], tagged[count:]

    moved = transplant(_new_uses(rows, taught, find_words), rehearsal, _TRANSPLANTS, generator)
    moved += transplant([(form, None) for form in sorted(reading.overturned)], rehearsal, _TRANSPLANTS, generator)
    moved += _contrasts(reading.rows[: len(rows)], found, rehearsal, generator)
    completed = {**corpus, "train": reading.rows[: len(rows)], "validation": reading.rows[len(rows) :]}
    return Lesson(completed, rehearsal + moved, probes, reading.false_alarms, reading.overturned)


def _contrasts(rows: Sequence[Row], found: Rows, rehearsal: Sequence[Row], generator: random.Random) -> list[Row]:
    """False alarms alone would teach that such text has no slang, so copies get doubtful slang in their place."""
    denied = [{**row, "spans": spans} for row, spans in zip(rows, found, strict=False) if spans and not row["spans"]]
    unmatched = max(len(denied) - sum(bool(row["spans"]) for row in rows), 0)
    doubtful = nsmallest(_CONTRASTS, (span for row in rehearsal for span in row["spans"]), key=itemgetter("score"))
    uses, count = [(span["word"], span["type"]) for span in doubtful], min(_CONTRASTS_OF_A_ROW * unmatched, _CONTRASTS)
    return transplant(uses, denied * _CONTRASTS_OF_A_ROW, count, generator)


def _new_uses(rows: Sequence[Row], taught: set[str], find_words: FindWords) -> list[tuple[str, str]]:
    """Where the user has shown a form in both senses, its context matters, and must stay as they gave it."""
    everywhere = taught - {form for _, form, _, is_slang in find_uses(rows, taught, find_words) if not is_slang}
    return [
        (row["text"][span["start"] : span["end"]], span["type"])
        for row in rows
        for span in row["spans"]
        if span_form(row["text"], span) in everywhere
    ]


def _taught_forms(rows: Sequence[Row], found: Rows) -> set[str]:
    """The forms that the model misses, or gives another type, in more than a few of their spans."""
    lead: Counter[str] = Counter()
    for row, spans in zip(rows, found, strict=False):
        keys = set(map(_SPAN_KEY, spans))
        for span in row["spans"]:
            lead[span_form(row["text"], span)] += -1 if _SPAN_KEY(span) in keys else _WEIGHT_OF_A_MISS
    return set(+lead)
