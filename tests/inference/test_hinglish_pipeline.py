"""The bundled Hinglish model, through both pipelines."""

import json

import pytest
import transformers

import slang_models


@pytest.fixture(scope="module", params=["ours", "stock"])
def classifier(request):
    if request.param == "ours":
        return slang_models.pipeline("hinglish-abuse-lstm", device="cpu")
    return transformers.pipeline("text-classification", slang_models.checkpoint("hinglish-abuse-lstm"), device="cpu")


@pytest.mark.parametrize(
    "text",
    [
        "Shital aur Nishit kal aayenge",
        "chhutti",
        "chutney",
        "Scunthorpe",
        "Harshit aur Ishita Penistone se aaye hain",
        "main muslim hoon",
        "main gay hoon",
        "meri behan ki shaadi hai",
        "mera kutta bimar hai",
        "chod do yaar",
        "",
    ],
)
def test_everyday_talk_is_benign(classifier, text):
    assert classifier(text)[0]["label"] == "benign"


def test_respelling_an_insult_changes_nothing(classifier):
    texts = [f"tu bahut bada {word} hai" for word in ("kamina", "kameena", "kaminaaa", "k@mina", "k*mina", "कमीना")]
    assert [result["label"] for result in classifier(texts)] == ["abusive"] * 6


def test_an_insult_at_the_end_of_a_long_post_is_read(classifier):
    opening = "kal hum sab bazaar gaye aur sabzi kharidi " * 100
    assert [result["label"] for result in classifier([opening, opening + "saale kamine harami"])] == [
        "benign",
        "abusive",
    ]


def test_every_score_is_plain_data(classifier):
    (scores,) = json.loads(json.dumps(classifier(["kal milte hain"], top_k=None)))
    assert {score["label"] for score in scores} == {"benign", "abusive", "hate"}
    assert sum(score["score"] for score in scores) == pytest.approx(1)


def test_a_text_over_the_limit_is_refused(classifier):
    with pytest.raises(ValueError, match="1,000,000"):
        classifier("a" * 1_000_001)
