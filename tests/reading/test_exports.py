"""The files in `exports` are what Label Studio 1.23.2 and doccano 1.8.4 wrote. Prodigy's rows follow its manual."""

import json
from pathlib import Path

import pytest

import slang_models
from slang_models.cli import main
from slang_models.reading.labelled import Names, read_post_rows, read_span_rows
from slang_models.reading.streams import Source

EXPORTS = Path(__file__).parent / "exports"
TYPES = {"INSULT": "abusive", "SEXUAL": "abusive", "THREAT": "abusive", "IDENTITY": "hate"}
SLANG = [
    ("ngl that soup was bussin", [("ngl", "NEW_WORD"), ("bussin", "NEW_WORD")]),
    ("😀😀 that album is sick honestly", [("sick", "NEW_SENSE")]),
    ("また鯖落ちてて草", [("鯖", "NEW_SENSE"), ("草", "NEW_SENSE")]),
    ("I feel sick today", []),
]
FAMILY = "👨\u200d👩\u200d👧"
POSTS = [
    ("kal milte hain", "benign", []),
    ("😀 tu kamina hai", "abusive", [("kamina", "INSULT")]),
    ("tu bewakoof hai", "abusive", []),
    ("mera kutta bimar hai", "benign", []),
]


def marked(row):
    return [(row["text"][span["start"] : span["end"]], span["type"]) for span in row.get("spans", [])]


def spans_in(path):
    return [(row["text"], marked(row)) for row in read_span_rows(Source(str(path)), Names([]))]


def posts_in(path):
    rows = read_post_rows(Source(str(path)), Names(["benign", "abusive", "hate"]), types=TYPES)
    return [(row["text"], row["label"], marked(row)) for row in rows]


@pytest.fixture
def saved(tmp_path):
    def save(*rows):
        (path := tmp_path / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
        return path

    return save


def exported(name):
    return json.loads((EXPORTS / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("extension", ["json", "min.json", "csv"])
def test_label_studio_gives_the_submitted_tasks_and_not_the_skipped_or_unread(extension):
    over_lines = (f'{FAMILY} "so" mid,\nno\ncap', [("mid", "NEW_SENSE"), ("no\ncap", "NEW_SENSE")])
    assert spans_in(EXPORTS / f"label_studio_slang.{extension}") == [*SLANG, over_lines]
    assert posts_in(EXPORTS / f"label_studio_abuse.{extension}") == POSTS


def test_label_studios_conll_gives_spans_of_spaced_words_and_no_posts():
    path = EXPORTS / "label_studio_slang.conll"
    assert spans_in(path)[:2] == SLANG[:2]
    with pytest.raises(ValueError, match="no label for a whole post"):
        posts_in(path)


def test_a_task_with_two_annotations_is_one_row(saved):
    rows = spans_in(EXPORTS / "label_studio_twice.csv")
    assert rows[:2] == [(SLANG[0][0], [("ngl", "NEW_WORD")]), SLANG[1]]

    task = exported("label_studio_slang.json")[0]
    (first,) = task["annotations"]
    task["annotations"].append(first | {"result": [], "updated_at": "2999-01-01T00:00:00Z"})
    assert spans_in(saved(task)) == [(SLANG[0][0], [])]
    first["ground_truth"] = True
    assert spans_in(saved(task)) == SLANG[:1]


def test_controls_may_have_any_name_but_a_flat_file_must_show_which_is_the_label():
    assert [label for _, label, _ in posts_in(EXPORTS / "label_studio_named.json")] == [post[1] for post in POSTS]
    path = EXPORTS / "label_studio_named.csv"
    assert spans_in(path)[1] == (POSTS[1][0], POSTS[1][2])
    with pytest.raises(ValueError, match=r"Line 2 .* 'tox'\. Rename that column to 'verdict'"):
        posts_in(path)


def test_a_tasks_own_data_is_not_taken_for_its_annotation(saved):
    rows = [row | {"spans": [[0, 1, "OLD"]]} for row in exported("label_studio_slang.min.json")[:4]]
    assert spans_in(saved(*rows)) == SLANG


def test_a_spreadsheets_total_is_no_task(saved):
    rows = exported("label_studio_slang.min.json")[:4]
    assert spans_in(saved(*rows, dict.fromkeys(rows[0], "") | {"annotation_id": "Total"})) == SLANG


def test_a_choice_about_one_span_is_not_the_posts_label(saved):
    task = exported("label_studio_abuse.json")[1]
    task["annotations"][0]["result"].insert(0, {"value": {"start": 5, "end": 11, "choices": ["mild"]}})
    assert posts_in(saved(task)) == POSTS[1:2]


def test_two_choices_are_refused(saved):
    row = exported("label_studio_abuse.min.json")[0] | {"verdict": '{"choices": ["abusive", "hate"]}'}
    with pytest.raises(ValueError, match="not one name"):
        posts_in(saved(row))


@pytest.mark.parametrize("name", ["doccano_slang.jsonl", "doccano_relations.jsonl"])
def test_doccanos_offsets_count_utf16(name):
    after_emoji = (f'{FAMILY} "so" mid,\nno cap', [("mid", "NEW_SENSE"), ("no cap", "NEW_WORD")])
    assert spans_in(EXPORTS / name) == [*SLANG, after_emoji]


def test_a_post_that_doccano_gives_no_label_is_not_benign():
    assert posts_in(EXPORTS / "doccano_abuse.jsonl") == POSTS[:2]
    for name in ("doccano_labels.jsonl", "doccano_labels.csv"):
        assert posts_in(EXPORTS / name) == [(text, label, []) for text, label, _ in POSTS[:2]]


def test_prodigys_spans(saved):
    tokens = [{"text": "😀", "start": 0, "end": 1, "id": 0}, {"text": "lol", "start": 2, "end": 5, "id": 1}]
    span = {"start": 2, "end": 5, "token_start": 1, "token_end": 1, "label": "NEW_WORD"}
    task = {"text": "😀 lol", "tokens": tokens, "spans": [span], "_view_id": "ner_manual"}
    tasks = [task | {"answer": answer} for answer in ("reject", "accept", "ignore")]
    path = saved(*tasks, {"text": "hello", "_view_id": "ner_manual", "answer": "accept"})
    assert spans_in(path) == [("😀 lol", [("lol", "NEW_WORD")]), ("hello", [])]


def test_prodigys_labels(saved):
    choice = {"options": [{"id": name, "text": name} for name in ("benign", "hate")], "_view_id": "choice"}
    binary = {"label": "abusive", "spans": [{"start": 0, "end": 1, "pattern": 7}], "_view_id": "classification"}
    path = saved(
        {"text": "a", **choice, "label": "benign", "accept": ["hate"], "answer": "accept"},
        {"text": "b", **choice, "accept": [], "answer": "accept"},
        {"text": "c", **choice, "accept": ["hate"], "answer": "ignore"},
        {"text": "d", **binary, "answer": "accept"},
        {"text": "e", **binary, "answer": "reject"},
        {"text": "f", "label": "benign", "answer": "accept"},
    )
    assert posts_in(path) == [("a", "hate", []), ("d", "abusive", []), ("f", "benign", [])]


def written(command, texts, path):
    assert main([command, "--output", str(path), "--", *texts]) == 0
    return path


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_our_slang_reads_back(extension, tmp_path, saved):
    texts = ["=lol that was bussin", "'@someone ngl", "@a ngl", "- bruh\nlol", "", *(text for text, _ in SLANG)]
    results = slang_models.load().detect(texts)
    expected = [(result["text"], marked(result)) for result in results]
    assert all(spans for _, spans in expected[:3])
    assert spans_in(written("tag", texts, tmp_path / f"out.{extension}")) == spans_in(saved(*results)) == expected


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_our_verdicts_read_back_less_the_unreadable(extension, tmp_path, saved):
    texts = ["また明日会いましょう", "@someone tu kamina hai", "=kal milte hain"]
    results = slang_models.load("hinglish-abuse-lstm").moderate(texts)
    expected = [(texts[1], "abusive", [("kamina", "INSULT")]), (texts[2], "benign", [])]
    assert posts_in(written("moderate", texts, tmp_path / f"out.{extension}")) == posts_in(saved(*results)) == expected
