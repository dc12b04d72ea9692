"""Which of a tagger's spans a user wants, and what they mean."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..glossary.entries import KINDS, Sense
from ..glossary.inflection import fold_width_and_case, plain_spelling, unstretched
from ..modeling.text.seen_text import as_seen
from .results import Explained


class Ignored(NamedTuple):
    """The terms that have a capital, which match as they are spelt, and the plain spellings of the others."""

    exact: frozenset[str]
    loose: frozenset[str]

    @staticmethod
    def of(terms: Iterable[str]) -> "Ignored":
        if isinstance(terms, Ignored):
            return terms
        terms = terms if isinstance(terms, str) else list(terms)
        if isinstance(terms, str) or not all(isinstance(term, str) for term in terms):
            raise ValueError(f"ignore must be a list of terms, not {terms!r}.")
        seen = {as_seen(term).strip() for term in terms}
        exact = frozenset(term for term in seen if term != term.lower())
        return Ignored(exact, frozenset(map(plain_spelling, seen - exact)))

    def has(self, word: str, sense: Sense | None) -> bool:
        """A term in lower case also stands for its stretched spellings, and for the other forms of its entry."""
        if (word := as_seen(word)) in self.exact or (sense and plain_spelling(sense.term) in self.loose):
            return True
        return not self.loose.isdisjoint(unstretched(plain_spelling(word)))


def checked_kinds(kinds: Collection[str]) -> frozenset[str]:
    if isinstance(kinds, str) or not kinds or not (chosen := frozenset(map(fold_width_and_case, kinds))) <= set(KINDS):
        raise ValueError(f"kinds must be a list of one or more of {', '.join(KINDS)}, not {kinds!r}.")
    return chosen


def explain(sense: Sense | None) -> Explained:
    if sense is None:
        return {"meaning": None, "term": None, "kind": KINDS[0]}
    return {"meaning": sense.meaning or None, "term": sense.term, "kind": sense.kind or KINDS[0]}
