import pytest

from slang_models.evaluation.ambiguity import sense_scores
from slang_models.evaluation.scores import score_tagger
from slang_models.metrics import SlangDetection
from slang_models.modeling.english.featurizer import EnglishFeaturizer
from slang_models.spans import spans_to_tags


def span(start, end, span_type="NEW_WORD"):
    return {"start": start, "end": end, "type": span_type}


def test_detection():
    scores = SlangDetection(keep_in_memory=True).compute(
        predictions=[True, True, False, False, False], references=[True, False, True, True, False]
    )
    assert scores == pytest.approx({"detection_precision": 1 / 2, "detection_recall": 1 / 3, "detection_f1": 2 / 5})


def test_identification():
    rows = [
        {"text": "no cap LOL", "spans": [span(0, 6, "NEW_SENSE"), span(7, 10)]},
        {"text": "so mid", "spans": [span(3, 6, "NEW_SENSE")]},
        {"text": "fine", "spans": []},
    ]
    scores = score_tagger(
        [[span(3, 6, "NEW_SENSE"), span(7, 10)], [span(3, 6)], []], rows, seen_forms={"lol", "no cap"}
    )
    expected = {
        "span": (2 / 3, 2 / 3),
        "token": (1, 3 / 4),
        "new_word": (1 / 2, 1),
        "new_sense": (0, 0),
        "seen": (1, 1 / 2),
        "unseen": (1 / 2, 1),
        "detection": (1, 1),
    }
    assert {name: (scores[f"{name}_precision"], scores[f"{name}_recall"]) for name in expected} == expected


def test_no_spans_at_all_score_zero():
    assert set(score_tagger([[]], [{"text": "fine", "spans": []}]).values()) == {0}


def test_spans_that_cut_tokens_tag_the_tokens_that_they_touch():
    offsets = [(0, 0), (0, 4), (5, 9), (10, 14), (15, 19), (0, 0)]
    labels = {"O": 0, "B-NEW_WORD": 1, "I-NEW_WORD": 2}
    assert spans_to_tags([span(7, 12), span(2, 6)], offsets, labels) == [-100, 1, 2, 1, 0, -100]


def test_tokens_can_be_characters():
    scores = score_tagger([[span(0, 1)]], [{"text": "ガチで", "spans": [span(0, 2)]}], by_character=True)
    assert (scores["token_precision"], scores["token_recall"]) == (1, 1 / 2)


def test_senses_are_scored_on_whole_words_of_forms_that_have_both():
    train = [{"text": "sick lol", "spans": [span(0, 4), span(5, 8)]}, {"text": "sick lolly", "spans": []}]
    rows = [{"text": "Sick sick lol", "spans": [span(0, 4), span(10, 13)]}, {"text": "sick sickle sick", "spans": []}]
    find_words = EnglishFeaturizer().word_offsets
    scores = sense_scores([[span(0, 4)], [span(0, 4), span(5, 11)]], rows, train, find_words)
    assert list(scores.values()) == pytest.approx([1, 2 / 3, 5 / 6])
