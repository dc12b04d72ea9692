"""Looking terms up, choosing their senses, and the bundled files."""

import numpy as np
import pytest

import slang_models
from slang_models.glossary.entries import KINDS, USES, Sense, read_bundled
from slang_models.glossary.look_up import Glossary
from slang_models.glossary.matching import bundled_terms
from slang_models.glossary.senses import choose_sense

TERMS = {
    "ghost": "to cut off contact",
    "lol": "laughter",
    "sick": "excellent",
    "bang": "to hit",
    "screw up": "to fail",
    "vibe": "a mood",
    "slap": "to be great",
}
TERMS |= {"ググる": "to search", "エモい": "moving", "w": "laughter", "as": "very"}
GLOSSARY = Glossary([*map(Sense, TERMS, TERMS.values()), Sense("blow it", "to fail", forms="blew it")])


@pytest.mark.parametrize(
    ("word", "term"),
    [
        *(("GHOSTED", "ghost"), ("ghostin’", "ghost"), ("lollll", "lol"), ("loool", "lol"), ("sickest", "sick")),
        *(("screwed-up", "screw up"), ("vibing", "vibe"), ("slapped", "slap"), ("Blew it", "blow it")),
        *(("ｸﾞｸﾞっ", "ググる"), ("えもかっ", "エモい"), ("ｗｗｗｗ", "w")),
        *(("banger", None), ("ass", None), ("ghostly", None), ("sick parrot", None), ("グ", None), ("", None)),
    ],
)
def test_a_term_is_found_across_case_and_inflection_but_never_guessed(word, term):
    entry = GLOSSARY.look_up(word)
    assert (entry and entry[0].term) == term


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("what a zorp", "a fool"),
        ("I'll zorp you later", "to phone"),
        ("Zorp me, will you", "to phone"),
        ("come, zorp. Me? No", "a fool"),
        ("the mobiles all ring, zorp", "to phone"),
        ("明日zorpする", "to phone"),
    ],
)
def test_cues_choose_a_sense_and_without_any_it_is_the_first(text, meaning):
    senses = [Sense("zorp", "a fool", cues="a ~"), Sense("zorp", "to phone", cues="~ you|~ me|mobile|ring|~する")]
    start = text.lower().index("zorp")
    assert choose_sense(senses, text, start, start + 4).meaning == meaning


def test_a_span_gets_the_one_sense_that_is_used(english):
    results = english.detect(["missed the train, that's peak", "this episode is peak"], meanings=True)
    unlucky, best = (result["spans"][0] for result in results)
    assert unlucky["meaning"] == "unlucky" and "best" in best["meaning"]
    assert (best["term"], best["kind"]) == ("peak", "slang")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_bundled_glossary_is_well_formed(language):
    senses = read_bundled(language)
    assert [sense for sense in senses if not (sense.meaning and sense.kind in KINDS and sense.use in USES)] == []
    entries = Glossary(senses).entries.values()
    assert [entry for entry in entries if len({sense.use for sense in entry}) > 1] == []
    assert [entry for entry in entries if not all(sense.cues for sense in entry[1:])] == []


@pytest.mark.parametrize("name", ["slang-bilstm-crf", "slang-ja-elmo-crf"])
def test_a_bundled_model_holds_the_glossary_as_it_is_now(name):
    """If this fails, run examples/update_glossary.py."""
    tagger = slang_models.load(name)
    held, expected = tagger.model.terms(), bundled_terms(tagger.featurizer)
    assert np.array_equal(held.keys, expected.keys) and np.array_equal(held.values, expected.values)
