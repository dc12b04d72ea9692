"""Label Studio 1.23.2 took predictions of this form, and its SDK found them valid for the setup in the docs."""

import json

import pytest

import slang_models
from slang_models.cli.writers import TaskFormatter
from slang_models.neighbours.label_studio import prediction
from slang_models.reading.labelled import Names, read_span_rows
from slang_models.reading.streams import Source


def test_a_span_is_a_region_whose_offsets_count_code_points():
    made = prediction(slang_models.load().detect("😀😀 that soup was bussin"))
    (region,) = made["result"]
    assert made["model_version"] == "slang-models"
    assert made["score"] > 0.5
    assert (region["from_name"], region["to_name"], region["type"]) == ("label", "text", "labels")
    assert region["value"] == {"start": 17, "end": 23, "text": "bussin", "labels": ["NEW_WORD"]}


def test_a_post_has_a_verdict_unless_it_is_unreadable():
    results = slang_models.load("hinglish-abuse-lstm").moderate(["tu kamina hai", "また明日会いましょう"])
    harmful, unreadable = map(prediction, results)
    span, verdict = harmful["result"]
    assert span["id"] != verdict["id"]
    assert (verdict["from_name"], verdict["type"], verdict["value"]) == ("verdict", "choices", {"choices": ["abusive"]})
    assert harmful["score"] == pytest.approx(results[0]["harm"], abs=1e-4)
    assert unreadable["result"] == []


def test_tasks_are_one_list_and_are_no_labels_until_they_are_submitted(tmp_path):
    formatter, results = TaskFormatter(), slang_models.load().detect(["lol", "good morning"])
    content = "\n".join([*formatter((result, {"source": "chat"}) for result in results), formatter.end()])
    assert [task["data"] for task in json.loads(content)] == [
        {"source": "chat", "text": own["text"]} for own in results
    ]
    (path := tmp_path / "tasks.json").write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match="no rows with labels"):
        read_span_rows(Source(str(path)), Names([]))
