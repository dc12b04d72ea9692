"""How much new slang `terms --candidates` finds: hide 100 coined terms from the English model, and look for them.

python examples/hidden_terms.py reddit.csv.gz --date-column date --group-column community
"""

import random
from argparse import ArgumentParser
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from slang_models import load
from slang_models.checkpoints import ENGLISH_TAGGER
from slang_models.glossary.entries import read_bundled
from slang_models.glossary.look_up import Glossary, bundled_glossary
from slang_models.glossary.matching import listed_terms
from slang_models.glossary.own import Glossaries
from slang_models.glossary.standard import are_standard
from slang_models.modeling.english.featurizer import DICTIONARY_TABLE
from slang_models.modeling.text.count_table import CountTable
from slang_models.modeling.text.terms import revised
from slang_models.reading.dated_texts import Origin, read_dated_texts
from slang_models.reading.dates import DateReader
from slang_models.reading.streams import Source
from slang_models.reports.tally import Tally
from slang_models.reports.trends import MOST_CANDIDATES, Trends

HIDDEN, FEWEST_USES = 100, 20
PLACES = ("the glossary and the word lists", "and Wiktionary's table", "and the vocabulary")


class WithoutTerms(Glossaries):
    def __init__(self, hidden: Collection[str]) -> None:
        super().__init__()
        self.glossary = Glossary(sense for sense in read_bundled("en") if sense.term not in hidden)

    def of(self, language: str) -> Glossary:
        return self.glossary


def count(tagger: Any, rows: Sequence[tuple[str, Origin]], dates: DateReader) -> Tally:
    tally = Tally(dates)
    results = tagger.detect((text for text, _ in rows), meanings=True, suspects=True)
    for result, (_, origin) in zip(results, rows, strict=True):
        tally.add(result, origin)
    tally.finish()
    return tally


def headword(word: str) -> str | None:
    entry = bundled_glossary("en").look_up(word)
    return entry[0].term if entry else None


def tagger_without(hidden: Collection[str], words: Collection[str], depth: int) -> Any:
    """It knows no form of the terms, among `words`, in the first `depth` of the `PLACES`."""
    tagger, forms = load(ENGLISH_TAGGER, glossary=WithoutTerms(hidden)), [w for w in words if headword(w) in hidden]
    tables, featurizer = tagger.model.tables, tagger.featurizer
    tables["glossary"] = revised(tables["glossary"], listed_terms([], featurizer), listed_terms(forms, featurizer))
    hashes = featurizer.encode_texts(forms).inputs
    listed = {table: hashes[name] for name, table in featurizer.word_list_tables.items()}
    for name, keys in (listed | ({DICTIONARY_TABLE: hashes["word_hashes"]} if depth > 1 else {})).items():
        # Each text starts with a boundary, which stays.
        kept = ~np.isin(tables[name].keys, np.setdiff1d(keys, keys[:1]))
        tables[name] = CountTable(tables[name].keys[kept], tables[name].values[kept])
    if depth > 2:
        known = {word: featurizer.vocabulary[word] for word in featurizer.vocabulary.keys() - forms}
        tagger.featurizer = type(featurizer)(known, featurizer.settings)
    return tagger


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    for name in ("file", "--date-column", "--group-column"):
        parser.add_argument(name)
    parser.add_argument("--seed", type=int, default=0, help="chooses the terms")
    options, dates = parser.parse_args(argv), DateReader()
    rows = list(read_dated_texts(Source(options.file), options.date_column, options.group_column, dates))
    tagger = load(ENGLISH_TAGGER)
    common = [term for term in count(tagger, rows, dates).commonest() if term.is_listed and term.uses >= FEWEST_USES]
    names = [term.name for term in common if term.name.isalpha()]
    coined = [name for name, is_standard in zip(names, are_standard(names), strict=True) if not is_standard]
    hidden = set(random.Random(options.seed).sample(coined, min(HIDDEN, len(coined))))
    words = tagger.featurizer.count_forms(text for text, _ in rows)
    print(f"{len(hidden)} of {len(coined)} coined terms are hidden. In the top {MOST_CANDIDATES}, when hidden from:")
    for depth, place in enumerate(PLACES, start=1):
        candidates = Trends(count(tagger_without(hidden, words, depth), rows, dates)).candidates()
        print(f"{place}: {len(hidden.intersection(headword(own.term.name) for own in candidates))}", flush=True)


if __name__ == "__main__":
    main()
