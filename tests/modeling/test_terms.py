"""Matching and scoring a glossary's terms, against brute force."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.text.bio import BioScheme, bio_labels
from slang_models.modeling.text.terms import Use, find_terms, revised, term_scores, term_table

TERMS = st.dictionaries(
    st.lists(st.integers(1, 3), min_size=1, max_size=4).map(tuple),
    st.sampled_from([Use.RARELY, Use.OFTEN, Use.ALWAYS]),
    max_size=6,
)
KEYS = st.lists(st.integers(1, 3), min_size=1, max_size=6).map(np.array)
WEIGHTS = {"unlisted": -2.0, "rarely": -1.0, "often": 0.5, "always": 3.0}


def table_of(terms):
    columns = [key for term in terms for key in term], list(map(len, terms)), list(terms.values())
    return term_table(*(np.array(column, np.int64) for column in columns))


def listed(matches):
    return sorted(zip(*(column.tolist() for column in matches), strict=True))


@given(TERMS, KEYS)
def test_every_match_is_found(terms, keys):
    assert listed(find_terms(table_of(terms), keys)) == sorted(
        (at, len(term), use)
        for term, use in terms.items()
        for at in range(len(keys))
        if tuple(keys[at : at + len(term)]) == term
    )


@given(TERMS, TERMS, TERMS, KEYS)
def test_a_revised_table_is_that_of_the_revised_terms(terms, added, removed, keys):
    wanted = {term: use for term, use in (added | terms).items() if term not in removed}
    table = revised(*map(table_of, (terms, added, removed)))
    assert listed(find_terms(table, keys)) == listed(find_terms(table_of(wanted), keys))


@given(TERMS, KEYS)
def test_only_an_exact_match_gains_the_weight_of_its_use(terms, keys):
    matches, scheme = find_terms(table_of(terms), keys).without_overlaps(), BioScheme(bio_labels(["X"]))
    tokens = [at for first, length, _ in listed(matches) for at in range(first, first + length)]
    assert len(tokens) == len(set(tokens))
    changes = term_scores(matches, len(keys), scheme, WEIGHTS)
    weights = {(first, length): WEIGHTS[Use(use).name.lower()] for first, length, use in listed(matches)}
    for first, length in product(range(len(keys)), range(1, len(keys) + 1)):
        if first + length <= len(keys):
            gain = changes[first, 1] + changes[first + 1 : first + length, 2].sum()
            if (first, length) in weights:
                assert gain == pytest.approx(weights[first, length])
            else:
                assert gain <= WEIGHTS["unlisted"] + 1e-6
