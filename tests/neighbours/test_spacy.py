import pickle
import subprocess
import sys

import pytest
import spacy


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("slang_models", config={"options": {"glossary": {"plimb": "to waste time"}}})
    return nlp


def found(doc, key="slang"):
    return [(span.text, span.label_, span._.slang_meaning) for span in doc.spans[key]]


def test_spans_are_on_spacys_tokens(nlp):
    first, second, third = nlp.pipe(["😀 tbh we plimbed", "", "I'm gonna go"])
    assert found(first) == [("tbh", "NEW_WORD", "to be honest"), ("plimbed", "NEW_WORD", "to waste time")]
    assert first._.slang["has_slang"] and not found(second)
    assert [token.text for token in third.spans["slang"][0]] == ["gon", "na"]


def test_a_pipeline_can_be_pickled_and_run_in_processes(nlp):
    texts = ["tbh no", "it rains", "we plimbed"]
    expected = list(map(found, nlp.pipe(texts)))
    assert list(map(found, pickle.loads(pickle.dumps(nlp)).pipe(texts))) == expected
    assert list(map(found, nlp.pipe(texts, n_process=2, batch_size=1))) == expected


def test_a_saved_pipeline_loads_with_no_import_of_ours(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    check = "import spacy; doc = spacy.load('.')('plimbed'); assert doc.spans['slang'][0]._.slang_term == 'plimb'"
    subprocess.run([sys.executable, "-c", check], cwd=tmp_path, check=True)


def test_the_hinglish_model_has_its_own_key():
    nlp = spacy.blank("xx")
    nlp.add_pipe("slang_models", config={"model": "hinglish-abuse-lstm"})
    doc = nlp("tu kamina hai")
    assert doc._.abuse["label"] == "abusive" and found(doc, "abuse")[0][:2] == ("kamina", "INSULT")
