"""The bundled weights, on model-written rows that they were never trained on."""

import ast
import json
from pathlib import Path

import numpy as np
import pytest

import slang_models
from own_rows import held_out
from slang_models.data_builders.own_labels import letters, read_written
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.moderation import evaluate_classifier
from slang_models.evaluation.scores import score_tagger

_SHORTEST_SENTENCE = 8


@pytest.mark.parametrize(("name", "language", "floor"), [("english", "en", 0.92), ("japanese", "ja", 0.94)])
def test_a_tagger_keeps_its_accuracy_and_its_scores_mean_what_they_say(request, name, language, floor):
    rows, tagger = held_out(language), request.getfixturevalue(name)
    assert score_tagger(find_spans(tagger, rows), rows)["span_f1"] > floor
    scores = np.array([result["score"] for result in tagger.detect([row["text"] for row in rows])])
    has_slang = np.array([bool(row["spans"]) for row in rows])
    for chosen in (scores < 0.5, scores >= 0.5):
        assert scores[chosen].mean() == pytest.approx(has_slang[chosen].mean(), abs=0.1)


def test_the_classifier_keeps_its_accuracy():
    assert evaluate_classifier(slang_models.load("hinglish-abuse-lstm"), held_out("hi"))[0]["macro_f1"] > 0.89


def test_no_sentence_of_a_test_is_a_training_row():
    tests = Path(__file__).parents[1]
    nodes = (node for file in tests.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes())))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    texts += [json.loads(line)["text"] for file in tests.glob("held_out/*") for line in file.read_bytes().splitlines()]
    trained = {letters(row["text"]) for language in ("en", "ja", "hi") for row in read_written(language)}
    assert [text for text in texts if len(letters(text)) >= _SHORTEST_SENTENCE and letters(text) in trained] == []
