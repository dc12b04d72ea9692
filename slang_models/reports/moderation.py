"""What a report says of moderated posts, gathered in memory that doesn't grow with them."""

from collections import Counter

from ..inference.results import Result
from ..modeling.abuse.harm import UNREADABLE
from ..reading.dated_texts import Origin
from .excerpts import Excerpts, cut_down, keep_surest
from .tally import Tally, name_of

_MOST_TERMS, _MOST_POSTS, _MOST_WORDS = 50_000, 15, 10


class LabelSummary:
    """`surest` has the most confident distinct posts of each label.

    `types` counts the posts with each type of span, and `words` the spans, by type and term.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally, self.surest = tally, dict[str, Excerpts]()
        self.counts, self.types, self.words = Counter[str](), Counter[str](), Counter[tuple[str, str]]()

    def add(self, result: Result, origin: Origin) -> None:
        if not self.counts:
            self.counts.update(dict.fromkeys(result["scores"], 0))
        self.counts[result["label"]] += 1
        # The first label is the most benign.
        self.tally.count_text(origin, result["label"] not in (next(iter(self.counts)), UNREADABLE))
        posts, score = self.surest.setdefault(result["label"], []), result["scores"][result["label"]]
        if len(posts) < _MOST_POSTS or score > posts[-1][0]:
            keep_surest(posts, score, cut_down(result), _MOST_POSTS)
        self.types.update({span["type"] for span in result["spans"]})
        self.words.update((span["type"], name_of(span)) for span in result["spans"])
        if len(self.words) > _MOST_TERMS:
            self.words = Counter(dict(self.words.most_common(_MOST_TERMS // 2)))

    def commonest_words(self, span_type: str) -> list[tuple[str, int]]:
        return [(word, uses) for (own, word), uses in self.words.most_common() if own == span_type][:_MOST_WORDS]
