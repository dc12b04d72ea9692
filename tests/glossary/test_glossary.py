import pytest

import slang_models
from slang_models.glossary.entries import Glossary, bundled_glossary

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
GLOSSARY = Glossary([*((term, meaning, "") for term, meaning in TERMS.items()), ("blow it", "to fail", "blew it")])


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
    assert (entry and entry.term) == term


@pytest.mark.parametrize(("language", "word"), [("en", "Ghosted"), ("ja", "ワロタ")])
def test_the_bundled_glossaries_load(language, word):
    assert bundled_glossary(language).meaning(word)


def test_meanings_are_an_option_and_a_users_glossary_comes_first(english, tmp_path):
    assert "meaning" not in english("tbh lol")[0]
    assert english("tbh lol", meanings=True)[0]["meaning"] == "to be honest"
    (tmp_path / "own.csv").write_text("Term;Meaning\nLOL;League of Legends\n")
    for own in (tmp_path / "own.csv", {"lol": "League of Legends"}):
        spans = english.detect("tbh lol", glossary=own)["spans"]
        assert [span["meaning"] for span in spans] == ["to be honest", "League of Legends"]


def test_a_glossary_with_no_meanings_is_refused(tmp_path):
    (tmp_path / "own.csv").write_text("term,note\nlol,x\n")
    with pytest.raises(ValueError, match=r"Line 2 .* needs a term and a meaning"):
        slang_models.pipeline(glossary=tmp_path / "own.csv")
