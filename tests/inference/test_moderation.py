"""The bundled Hinglish model's reasons, and a moderator's controls."""

import csv
import json
import pickle

import pytest
import transformers

import slang_models
from slang_models.cli import main
from slang_models.glossary.abuse import bundled_abuse_terms
from slang_models.inference.pretrained import runner_of
from tiny import tiny_hinglish

NAME = "hinglish-abuse-lstm"


@pytest.fixture(scope="module", params=["load", "pipeline"])
def guard(request):
    return getattr(slang_models, request.param)(NAME, device="cpu")


def reasons(result):
    assert all(span["word"] == result["text"][span["start"] : span["end"]] for span in result["spans"])
    return [(span["word"], span["type"]) for span in result["spans"]]


@pytest.mark.parametrize(
    ("text", "label", "types"),
    [
        ("bahar mil tujhe zinda nahi chodunga", "abusive", {"THREAT"}),
        ("baby apni nangi photo bhej do na", "abusive", {"SEXUAL"}),
        ("in sab biharion ko desh se bahar nikal dena chahiye", "hate", {"IDENTITY"}),
        ("dadi ne aaj mooli ka achar dala", "benign", set()),
    ],
)
def test_harm_with_no_swear_word_has_its_type(guard, text, label, types):
    result = guard.moderate(text)
    assert (result["label"], {name for _, name in reasons(result)}) == (label, types)
    assert (result["harm"] >= 0.5) == bool(types)


@pytest.mark.parametrize(
    "word", ["harami", "hаrаmi", "ʜᴀʀᴀᴍɪ", "ha ra mi", "har🙂ami", "h.a.r.a.m.i", "h@r*mi", "हरामी"]
)
def test_neither_a_disguise_nor_polite_talk_hides_an_insult(guard, word):
    polite = "shaam ko chai pe aa jana, mummy ne pakode banaye hain. " * 9
    assert reasons(guard.moderate(f"{polite}woh {word} hai. {polite}")) == [(word, "INSULT")]


def test_an_ambiguous_word_is_judged_by_its_own_sentence(guard):
    polite = "kal subah saat baje uthna hai, yaad dila dena. " * 3
    texts = [f"{polite}{sentence}. {polite}" for sentence in ("tu to kutta hai", "hamara kutta so raha hai")]
    assert list(map(reasons, guard.moderate(texts))) == [[("kutta", "INSULT")], []]
    stock = transformers.pipeline("text-classification", slang_models.checkpoint(NAME), device="cpu")
    assert [result["label"] for result in stock(texts, batch_size=2)] == ["abusive", "benign"]


def test_mask(guard):
    assert guard.mask(["😀 oye harami, sun", "theek hai", ""]) == ["😀 oye ******, sun", "theek hai", ""]
    assert guard.mask("hara  tamatar lo", glossary=["hara tamatar"]) == "****  ******* lo"


@pytest.mark.parametrize(
    "text", ["تم بہت برے ہو", "消えろ", "ok bhai suno zara தமிழில் ஒரு வரி", "иди отсюда", "\udce0\udca4"]
)
def test_another_script_is_never_benign(guard, text):
    result = guard.moderate(text)
    assert (result["label"], result["scores"]["unreadable"], result["spans"]) == ("unreadable", 1, [])
    assert guard.moderate(f"{text} harami")["label"] == "abusive"


def test_the_threshold_drops_spans_and_the_label_with_them(guard):
    text = "yeh banda thoda dhakkan lagta hai"
    harm = guard.moderate(text)["harm"]
    low, high = (guard.moderate(text, threshold=threshold) for threshold in (harm - 1e-4, min(harm + 1e-4, 1)))
    assert (low["label"], bool(low["spans"]), high["label"], high["spans"]) == ("abusive", True, "benign", [])


@pytest.mark.parametrize("word", ["tamatar", "TAMATAR", "t@matar", "tamaatar", "ta ma tar", "tamataron", "टमाटर"])
def test_a_banned_word_is_found_in_its_spellings(guard, word):
    own = {"tamatar": {"kind": "identity", "meaning": "a code word"}}
    assert guard.moderate(f"wo {word} le aana")["label"] == "benign"
    result = guard.moderate(f"wo {word} le aana", glossary=own)
    assert (result["label"], reasons(result)) == ("hate", [(word, "IDENTITY")])
    assert result["spans"][0]["meaning"] == "a code word"


def test_a_ban_spares_other_words_and_reads_numbers_and_any_script(guard):
    texts = ["thoda kam karo", "kaam karo", "room 421", "room 420", "یہ برا"]
    labels = [result["label"] for result in guard.moderate(texts, glossary=["kaam!", "420", "برا"])]
    assert labels == ["benign", "abusive", "benign", "abusive", "abusive"]


def test_an_allowed_word_is_no_reason(guard):
    texts = ["Harami ek film hai", "chal harami", "चल हरामी", "harami aur chutiya"]
    assert [len(result["spans"]) for result in guard.moderate(texts, ignore=["harami"])] == [0, 0, 0, 1]
    assert [len(result["spans"]) for result in guard.moderate(texts[:3], ignore=["Harami"])] == [0, 1, 1]
    assert guard.moderate("tamatar", glossary=["tamatar"], ignore=["tamatar"])["harm"] == 0
    assert guard.moderate("chal harami", glossary=[], ignore=[])["label"] == "abusive"


def test_kinds(guard):
    text = "harami, bahar mil tujhe zinda nahi chodunga"
    assert reasons(guard.moderate(text, kinds=["insult"])) == [("harami", "INSULT")]
    assert guard.moderate(text, kinds=["SEXUAL"])["label"] == "benign"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 2}, "between 0 and 1"),
        ({"kinds": ["slang"]}, "INSULT, IDENTITY"),
        ({"glossary": ["@spammer"]}, "can't be banned"),
        ({"glossary": ["!!!"]}, "can't be banned"),
        ({"ignore": "saala"}, "list of terms"),
        ({"glossary": {"x": {"kind": "slur"}}}, "none of INSULT"),
    ],
)
def test_wrong_options_are_refused(guard, options, message):
    with pytest.raises(ValueError, match=message):
        guard.moderate("a", **options)


@pytest.mark.parametrize("loader", ["load", "pipeline"])
def test_options_of_loading_survive_a_pickle(loader):
    guard = getattr(slang_models, loader)(NAME, glossary=["tamatar"], ignore=["Harami"], threshold=0.9, device="cpu")
    guard = pickle.loads(pickle.dumps(guard))
    assert guard.mask("Harami tamatar") == "Harami *******"
    assert loader == "load" or guard(["tamatar"])[0]["label"] == "abusive"


def test_a_classifier_of_whole_posts_has_a_threshold_but_no_words_to_control():
    classifier = runner_of(*tiny_hinglish())
    assert [classifier.moderate("lit", threshold=own)["label"] == "benign" for own in (0, 1)] == [False, True]
    for call in (lambda: classifier.mask("lit"), lambda: classifier.moderate("lit", ignore=["lit"])):
        with pytest.raises(ValueError, match="needs a model that marks"):
            call()


def test_the_command_line_has_the_controls_and_the_reasons(tmp_path, capsys):
    (tmp_path / "banned.csv").write_text("Term;Kind\ntamatar;threat\n")
    command = ["moderate", "--glossary", str(tmp_path / "banned.csv"), "--ignore", "harami", "harami tamatar", "消えろ"]
    assert main(command) == 0
    assert capsys.readouterr().out == "abusive  1.00  harami [[tamatar]]\ttamatar: THREAT\nunreadable  1.00  消えろ\n"
    assert main([*command, "--format", "csv"]) == 0
    flagged, unread = csv.DictReader(capsys.readouterr().out.lstrip("\ufeff").splitlines())
    assert (flagged["reasons"], json.loads(flagged["spans"])[0]["start"]) == ("tamatar: THREAT", 7)
    assert (unread["label"], unread["harm"]) == ("unreadable", "0.5")


def test_the_checkpoint_holds_the_glossary_as_it_is_now():
    guard = slang_models.load(NAME)
    expected = bundled_abuse_terms(guard.featurizer).table()
    table = guard.model.tables["glossary"]
    assert (table.keys.tolist(), table.values.tolist()) == (expected.keys.tolist(), expected.values.tolist())
