import pytest

from slang_models.modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer

TOKENIZER = JapaneseSlangTokenizer.from_vocabulary("ガチで草w")


def words(text):
    return [text[start:end] for start, end in next(TOKENIZER.featurizer.word_offsets([text]))[1:-1]]


@pytest.mark.parametrize("written", ["ｶﾞﾁで草Ｗ", "カ\u3099チで草ｗ"])
def test_width_and_voicing_marks_change_offsets_only(written):
    assert {**TOKENIZER(written), "script_ids": 0} == {**TOKENIZER("ガチで草w"), "script_ids": 0}
    assert TOKENIZER(written, return_offsets_mapping=True)["offset_mapping"][1:5] == [(0, 2), (2, 3), (3, 4), (4, 5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("それな 草\t草　ww  ", ["それ", "な", "草", "草", "ww"]),
        ("それな\0草生える", ["それ", "な", "草", "生える"]),
        ("庭の草\ud83d", ["庭", "の", "草", "\ud83d"]),
        ("㍿の魚を見る", ["㍿", "の", "魚", "を", "見る"]),
        ("見て https://example.com/www と@www_1 ", ["見", "て", "https://example.com/www", "と", "@www_1"]),
    ],
)
def test_words_have_exact_offsets(text, expected):
    assert words(text) == expected


def test_characters_share_their_words_hash():
    hashes = TOKENIZER("味噌の味")["word_hashes"][1:-1]
    assert hashes[0] == hashes[1] != hashes[3]


@pytest.mark.parametrize("huge", ["あ\t" * 400_000, "ア" * 20_000], ids=["spaced", "one run"])
def test_huge_input_is_read_in_pieces(huge):
    assert words(huge + "。庭の草")[-3:] == ["庭", "の", "草"]
