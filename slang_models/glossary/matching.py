"""Turns a glossary into the table by which a tagger finds its terms."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from ..modeling.text.count_table import CountTable
from ..modeling.text.featurizer import Featurizer
from ..modeling.text.terms import Use, term_table
from .inflection import Closeness, fold_width_and_case, inflections, listed_forms
from .look_up import Entry, Glossary, bundled_glossary
from .standard import are_standard

_USE_OF = {"rarely": Use.RARELY, "often": Use.OFTEN, "always": Use.ALWAYS}
_OWN_USE_OF = {"rarely": Use.OWN_RARELY, "often": Use.OWN_OFTEN, "always": Use.OWN_ALWAYS}
# A form that is derived from a longer word is seldom another word by chance.
_LONGEST_SHORT_ENGLISH, _LONGEST_SHORT_JAPANESE = 3, 4


def bundled_terms(featurizer: Featurizer) -> CountTable:
    """The table that a tagger's checkpoint holds."""
    forms = _Forms(featurizer, guess=False)
    for entry, standard in _entries(bundled_glossary(featurizer.language), featurizer):
        forms.add(entry, _USE_OF[entry[0].use], standard)
    return forms.table()


def own_terms(glossary: Glossary, featurizer: Featurizer, *, guess: bool = True) -> CountTable:
    """A term with no `use` keeps the bundled one. A new term is always slang, or often if it is a standard word."""
    forms, bundled = _Forms(featurizer, guess=guess), bundled_glossary(featurizer.language).entries
    for entry, standard in _entries(glossary, featurizer):
        given = [_OWN_USE_OF[sense.use] for sense in entry if sense.use]
        if not given and (known := bundled.get(fold_width_and_case(entry[0].term))):
            forms.add(entry, _USE_OF[known[0].use], standard)
        else:
            forms.add(entry, max(given, default=Use.OWN_OFTEN if standard else Use.OWN_ALWAYS), standard)
    return forms.table()


def listed_terms(terms: Iterable[str], featurizer: Featurizer) -> CountTable:
    """Just these spellings, as terms that are often slang."""
    read = map(featurizer.as_read, filter(featurizer.can_read, map(fold_width_and_case, terms)))
    return _table(dict.fromkeys(read, Use.OFTEN), featurizer)


def _entries(glossary: Glossary, featurizer: Featurizer) -> Iterable[tuple[Entry, bool]]:
    """Those with a form that the featurizer can read, and whether each one's term is a standard word."""
    entries = {term: own for term, own in glossary.entries.items() if own[0].forms or featurizer.can_read(term)}
    return zip(entries.values(), are_standard(entries).tolist(), strict=True)


class _Forms:
    """Gathers the spellings of entries. With `guess`, a term gets the inflections of every part of speech."""

    def __init__(self, featurizer: Featurizer, *, guess: bool) -> None:
        self.featurizer, self.guess = featurizer, guess
        # A doubtful form is left out if it is a standard word: "famed" is no form of "fam", nor "re" of "reee".
        self.listed, self.inflected, self.doubtful = dict[str, Use](), dict[str, Use](), dict[str, Use]()

    def add(self, entry: Entry, use: Use, is_standard: bool) -> None:
        featurizer, (term, *_) = self.featurizer, (listed := listed_forms(entry))
        for form in filter(featurizer.can_read, listed):
            fitting, guessed = [], []
            for forms, closeness in inflections(form, entry):
                if closeness is Closeness.INFLECTED or (closeness is Closeness.GUESSED and self.guess):
                    fitting += forms
                elif closeness is Closeness.GUESSED and use is Use.ALWAYS and _is_long_english_word(form):
                    guessed += forms
            doubtful = guessed + featurizer.stretched(form) + featurizer.respellings(form, fitting, guess=self.guess)
            if (read := featurizer.as_read(form)) != form:
                doubtful.append(read)
            elif form == term or form not in self.listed:
                self.listed[form] = use
            (self.inflected if is_standard else self.doubtful).update(dict.fromkeys(fitting, use))
            self.doubtful.update(dict.fromkeys(doubtful, use))

    def table(self) -> CountTable:
        is_kept = ~are_standard(self.doubtful, _LONGEST_SHORT_JAPANESE)
        derived = dict(compress(self.doubtful.items(), is_kept.tolist())) | self.inflected
        # A term wins over another's inflection, so a user's "bus" says nothing of "bussin".
        bundled = bundled_glossary(self.featurizer.language).entries
        for term in (*self.listed, *(term for term, entry in bundled.items() if entry[0].use != "rarely")):
            derived.pop(term, None)
        return _table(self.listed | derived, self.featurizer)


def _is_long_english_word(form: str) -> bool:
    return len(form) > _LONGEST_SHORT_ENGLISH and form.isascii() and form.isalpha()


def _table(uses: dict[str, Use], featurizer: Featurizer) -> CountTable:
    return term_table(*featurizer.keys_of_terms(list(uses)), np.frombuffer(bytes(uses.values()), np.uint8))
