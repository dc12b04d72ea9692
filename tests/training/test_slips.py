"""A labelling slip is refused before training, or does the model no harm."""

import json
import logging
import re

import pytest

import slang_models
from own_rows import TEACHING, UNSEEN, fine_tune, held_out, taught_rows, write_jsonl
from slang_models import train, train_classifier
from slang_models.cli import options as cli
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.moderation import evaluate_classifier
from slang_models.evaluation.scores import score_tagger
from slang_models.training.label_checks import check_names, check_offsets
from slang_models.training.tagger.unmarked import read_unmarked

ENGLISH, JAPANESE = "slang-bilstm-crf", "slang-ja-elmo-crf"
POSTS, OTHERS = held_out("en")[:100], held_out("en")[100:]


def span_f1(tagger, rows):
    return score_tagger(find_spans(tagger, rows), rows)["span_f1"]


def placed(rows):
    return [{**row, "place": f"Row {number}"} for number, row in enumerate(rows, start=1)]


def marking(text, word, **others):
    return {
        "text": text,
        "spans": [{"start": text.index(word), "end": text.index(word) + len(word), "type": "NEW_WORD"} | others],
    }


def test_a_term_is_learned_from_posts_whose_other_slang_is_unmarked(english, tmp_path, caplog):
    rows = [marking(f"{row['text']} quibzy", "quibzy") for row in POSTS]
    rows += [{"text": row["text"], "spans": None} for row in OTHERS]
    with caplog.at_level(logging.INFO, "slang_models"):
        after = fine_tune(train, ENGLISH, write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out")
    assert [[span["word"] for span in after(text.format("quibzy"))] for text in UNSEEN["en"]] == [["quibzy"]] * 5
    assert span_f1(after, OTHERS) > span_f1(english, OTHERS) - 0.02
    kept = json.loads((tmp_path / "out/scores.json").read_text())["kept"]
    assert 0.9 < kept < 1
    assert f"It kept {kept:.1%}" in caplog.text
    assert "Left out 200 rows" in caplog.text


def test_false_alarms_alone_are_unlearned(english, tmp_path):
    texts = [f"{text.format('long')} tbh" for text in TEACHING["en"][:20]]
    texts += [text.format("dope") for text in TEACHING["en"][20:]]
    file = write_jsonl(tmp_path / "own.jsonl", [{"text": text, "spans": []} for text in texts])
    after, unseen = fine_tune(train, ENGLISH, file, tmp_path / "out"), ["tbh the bus was late", "those shoes are dope"]
    assert all(english(unseen))
    assert not any(after(texts + unseen))
    assert "finds none in 100.0% of its rows" in (tmp_path / "out/README.md").read_text()
    rest = [row for row in OTHERS if "tbh" not in row["text"].lower() and "dope" not in row["text"].lower()]
    assert span_f1(after, rest) > span_f1(english, rest) - 0.02


def test_false_alarms_do_not_blunt_the_classifier(tmp_path):
    before = slang_models.pipeline("hinglish-abuse-lstm")
    rows = [
        {"text": f"{pet} {deed}", "label": "benign"}
        for pet in ("mera tommy", "hamara sheru")
        for deed in ("bada kamina hai", "saala chappal kha gaya")
    ]
    assert "abusive" in [result["label"] for result in before([row["text"] for row in rows])]
    after = fine_tune(
        train_classifier, "hinglish-abuse-lstm", write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out"
    )
    assert evaluate_classifier(after.runner, rows)[0]["accuracy"] == 1
    old, new = (evaluate_classifier(model.runner, held_out("hi"))[0]["macro_f1"] for model in (before, after))
    assert new > old - 0.02
    assert 0.9 < json.loads((tmp_path / "out/scores.json").read_text())["kept"] < 1


def test_what_an_unmarked_span_means(english):
    def read(rows, trust=False):
        return read_unmarked(placed(rows), find_spans(english, rows), trust=trust)

    assert read(POSTS).rows == placed(POSTS)
    # One word that is missed is no correction.
    assert not read([*POSTS, {"text": "see you at noon lmfaooo", "spans": []}]).corrected
    one_term = [marking(f"{row['text']} lmfao", "lmfao") for row in POSTS[:20]]
    one_term += [marking(f"{text.format('long')} lmfao", "lmfao") for text in TEACHING["en"]] * 3
    assert not read(one_term).false_alarms
    unread = [{**row, "spans": []} for row in OTHERS]
    completed = read(POSTS[:20] + unread).rows[20:]
    assert [row["spans"] for row in completed] == find_spans(english, unread)
    with pytest.raises(ValueError, match=r"Row \d+ leaves .* seem not to be labelled yet.*--trust_labels"):
        read(unread)
    assert read(unread, trust=True).rows == placed(unread)


@pytest.mark.parametrize(
    ("script", "model", "rows", "message"),
    [
        (
            train,
            ENGLISH,
            [marking("so fun lol", "lol"), {"text": "😀😀 so quibzy today", "spans": [[8, 14, "X"]]}],
            "Line 2 .*'ibzy t'.*UTF-16",
        ),
        (train, JAPANESE, [{"text": "😀😀それは大草原だと思います", "spans": [[7, 10, "X"]]}], "Line 1 .*UTF-16"),
        (train, ENGLISH, [{"text": "café olé so quibzy today", "spans": [[14, 20, "X"]]}], "Line 1 .*not bytes"),
        (train, ENGLISH, [marking("so fun lol", "lol"), *taught_rows("ja", "ぽむる")[:1]], f"Line 2 .*{JAPANESE}"),
        (train, JAPANESE, taught_rows("en", "quibzy"), f"Line 1 .*{ENGLISH}"),
        (train, ENGLISH, taught_rows("en", "quibzy", "NEW_WROD"), "Line 1 .*misspelling of 'NEW_WORD'"),
        (train, ENGLISH, [{"text": "the kettle is on", "spans": []}], "nothing to learn"),
        (
            train_classifier,
            "hinglish-abuse-lstm",
            [{"text": "a", "label": "hate"}, {"text": "b", "label": "bening"}],
            "Line 2 .*misspelling of 'benign'",
        ),
    ],
)
def test_a_slip_is_refused_before_training(tmp_path, capsys, script, model, rows, message):
    with pytest.raises(SystemExit, match="1"):
        fine_tune(script, model, write_jsonl(tmp_path / "own.jsonl", rows), tmp_path / "out")
    assert re.search(message, capsys.readouterr().err)
    assert not (tmp_path / "out").exists()


def test_evaluate_refuses_offsets_from_a_browser_unless_their_text_is_given(tmp_path, capsys):
    row = {"text": "😀😀 the bus lmao it left", "spans": [{"start": 13, "end": 17, "type": "NEW_WORD"}]}
    command = ["evaluate", ENGLISH, write_jsonl(tmp_path / "rows.jsonl", [row]), "--format", "json"]
    assert cli.main(command) == 1
    assert "UTF-16" in capsys.readouterr().err
    row["spans"][0]["text"] = "lmao"
    write_jsonl(tmp_path / "rows.jsonl", [row])
    assert cli.main(command) == 0
    assert json.loads(capsys.readouterr().out)["span_f1"] == 1


@pytest.mark.parametrize(("name", "language"), [("english", "en"), ("japanese", "ja")])
def test_right_offsets_after_emoji_pass_and_wrong_ones_do_not(request, name, language):
    def rows(shift):
        return placed(
            {
                "text": f"🎉 {row['text']} ok",
                "spans": [{"start": span["start"] + shift, "end": span["end"] + shift} for span in row["spans"]],
            }
            for row in held_out(language)
        )

    find_words = request.getfixturevalue(name).runner.featurizer.word_offsets
    check_offsets(rows(2), find_words)
    with pytest.raises(ValueError, match="UTF-16"):
        check_offsets(rows(3), find_words)


def test_new_names_pass_unless_they_look_like_slips():
    def check(**counts):
        check_names(
            placed({"label": name} for name, count in counts.items() for _ in range(count)),
            ["benign", "abusive", "hate"],
        )

    check(abuse=10, fine=10)
    check(benign=20, spam=3)
    with pytest.raises(ValueError, match=r"Row 21: is 'spma' a misspelling of 'spam'"):
        check(ok=10, spam=10, spma=1)
    with pytest.raises(ValueError, match="Row 31 is the only row"):
        check(benign=30, x=1)


def test_a_new_label_beside_two_old_ones_deletes_none(tmp_path):
    rows = [{"text": f"{label} post", "label": label} for label in ("benign", "abusive", "spam")]
    file = write_jsonl(tmp_path / "own.jsonl", rows)
    after = fine_tune(train_classifier, "hinglish-abuse-lstm", file, tmp_path / "out", "--max_steps=1")
    assert sorted(after.model.config.labels) == ["abusive", "benign", "hate", "spam"]
