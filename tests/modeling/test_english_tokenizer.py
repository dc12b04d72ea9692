import pytest

from slang_models.modeling.english.tokenization_english import EnglishSlangTokenizer

TOKENIZER = EnglishSlangTokenizer.from_vocabulary(["so", "good", "god", "lol", "lit", "that", "'s", "lmao", "!"])


def tokens(text):
    return [text[start:end] for start, end in TOKENIZER.featurizer.encode_texts([text]).offsets[0][1:-1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dude’s LIT!!!", "Dude ’s LIT !!!"),
        ("y'all ain't", "y'all ain't"),
        ("f*** sh*t **bold**", "f*** sh*t ** bold **"),
        ("see https://example.com/lol, me@example.com", "see https://example.com/lol, me@example.com"),
        ("@lol #lit r/lol ok /s 3km/s", "@lol #lit r/lol ok /s 3km / s"),
        ("❤️lol", "❤ lol"),
        ("<pad><s>", "< pad > < s >"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("LOLLLL", "lol"),
        ("goooood", "good"),
        ("sooo", "so"),
        ("lmaoo", "lmao"),
        ("ｌｉｔ", "lit"),
        ("that’s", "that's"),
    ],
)
def test_spellings_differ_in_shape_only(written, plain):
    assert {**TOKENIZER(written), "shape_ids": 0} == {**TOKENIZER(plain), "shape_ids": 0}


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "a'", "!"])
def test_long_runs_are_read_to_the_end(unit):
    assert tokens(unit * 50_000 + " lol")[-1] == "lol"
