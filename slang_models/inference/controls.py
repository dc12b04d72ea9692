"""A moderator's controls, which change what a model flags with no training."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from ..glossary.abuse import AbuseTerms, abusive_senses
from ..glossary.entries import OwnGlossary, Sense, read_own
from ..glossary.inflection import fold_width_and_case, listed_forms
from ..modeling.abuse.featurizer import MARKS, AbuseFeaturizer
from ..modeling.abuse.matching import CODES_PER_USE, term_codes
from ..modeling.abuse.words import HANDLE
from ..modeling.text.count_table import CountTable
from ..modeling.text.encoded_texts import EncodedTexts, Flags, Floats
from ..modeling.text.seen_text import as_seen
from ..modeling.text.terms import find_terms
from .choosing import Ignored

# What a user's term adds to the log-odds of its type: with no use, and for rarely, often and always.
_WEIGHTS = np.array([0, 2, 6, 1000], np.float32)


class Banned:
    def __init__(self, glossary: OwnGlossary, featurizer: AbuseFeaturizer, types: Sequence[str]) -> None:
        senses = list(map(_completed, read_own(glossary, types)))
        for form in (form for sense in senses for form in listed_forms([sense])):
            if HANDLE in (words := set(featurizer.spellings(form))) or words <= set(MARKS):
                raise ValueError(f"{form!r} can't be banned: the model reads no handles, addresses or lone signs.")
        self.terms = AbuseTerms(senses, featurizer, types, guess=True)
        self.table = self.terms.table()

    def raise_scores(self, scores: Floats, encoded: EncodedTexts) -> None:
        uses, types = np.divmod(np.maximum(*term_codes(encoded.inputs, self.table)), CODES_PER_USE)
        (tokens,) = uses.nonzero()
        scores[tokens, types[tokens]] += _WEIGHTS[uses[tokens]]


class Allowed:
    """A term with a capital is allowed as it is spelt. Any other is allowed in all the forms that would be banned."""

    def __init__(self, terms: Iterable[str], featurizer: AbuseFeaturizer) -> None:
        terms = terms if isinstance(terms, str) else list(terms)
        self.exact, self.featurizer = Ignored.of(terms).exact, featurizer
        loose = (_completed(Sense(term)) for term in map(str.strip, terms) if term and term == term.lower())
        self.table = AbuseTerms(loose, featurizer, [], guess=False).table()

    def find(self, texts: Sequence[str], encoded: EncodedTexts) -> Flags:
        allowed = np.maximum(*term_codes(encoded.inputs, self.table)) > 0
        if self.exact:
            matches = find_terms(self._exact_table, encoded.inputs["word_keys"])
            rows, offsets_of = (
                encoded.starts.searchsorted(matches.first, "right") - 1,
                cache(encoded.offsets.__getitem__),
            )
            for row, first, last in zip(rows.tolist(), matches.first.tolist(), matches.last.tolist(), strict=True):
                offsets, start = offsets_of(row), encoded.starts[row]
                if as_seen(texts[row][offsets[first - start][0] : offsets[last - start][1]]) in self.exact:
                    allowed[first : last + 1] = True
        return allowed

    @cached_property
    def _exact_table(self) -> CountTable:
        return AbuseTerms(map(Sense, self.exact), self.featurizer, [], guess=False).table()


def checked_types(kinds: Collection[str], types: Sequence[str]) -> Flags:
    """For no harm and each type, whether it is kept."""
    folded = list(map(fold_width_and_case, types))
    if isinstance(kinds, str) or not kinds or not (chosen := set(map(fold_width_and_case, kinds))) <= set(folded):
        raise ValueError(f"kinds must be a list of one or more of {', '.join(types)}, not {kinds!r}.")
    return np.array([True, *(name in chosen for name in folded)])


def _completed(own: Sense) -> Sense:
    """A row for a bundled term keeps its forms, and its kind and meaning unless it gives others."""
    if not (known := abusive_senses().get(fold_width_and_case(own.term))):
        return own
    forms = f"{own.forms}|{known.forms}"
    return own._replace(kind=own.kind or known.kind, meaning=own.meaning or known.meaning, forms=forms)
