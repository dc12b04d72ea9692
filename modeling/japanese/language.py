"""Tells Japanese from Chinese and Korean, which share its kanji."""

import re
from functools import cache

from ..text.scripts import KANA, KANJI, blank

_KANA, _KANJI = re.compile(f"[{KANA}]"), re.compile(f"[{KANJI}]")
# English text borrows a kana for a face: ¯\_(ツ)_/¯.
_LETTER = re.compile(f"(?!(?<=\\()[ツﾂッシ]\\))[{KANA}{KANJI}]")
_HANGUL = re.compile("[\uac00-\ud7a3]+")
_KANJI_OR_HANGUL = re.compile(f"[{KANJI}\uac00-\ud7a3]")
_SENTENCE = re.compile("[^。！？!?\n]+")
# Japan's character set has these, but Japanese seldom uses them, or seldom without kana around them.
_CHINESE_WORDS = "這們很麼沒哈說裡對會來從樣覺點嘛妳"
_MOSTLY_CHINESE = "的了不在有我是他太好也都就要啥个看去吃想"
_JAPANESE_WORDS = re.compile(
    "不[可能明足正安]|是非|[終完魅]了|了解|[現存滞]在|[京首]都|太郎|有能|[重必]要|過去|[予感理妄]想"
)
# Japan's set ends with rare kanji, among them the old forms that traditional Chinese keeps.
_FIRST_RARE_KANJI = "弌".encode("cp932")
_LONG_RUN = 5


def has_japanese(text: str) -> bool:
    return not text.isascii() and _LETTER.search(without_other_languages(text)) is not None


def without_other_languages(text: str) -> str:
    """The text, with spaces in place of Hangul and of Chinese or Korean sentences."""
    if not _KANJI_OR_HANGUL.search(text):
        return text
    # With no kana anywhere, a short sentence of kanji is in the language of the rest.
    if not _KANA.search(text):
        return " " * len(text) if _is_other(text) else text
    text = _SENTENCE.sub(lambda sentence: blank(sentence) if _is_other(sentence[0]) else sentence[0], text)
    return _HANGUL.sub(blank, text)


def _is_other(text: str) -> bool:
    kana = len(_KANA.findall(text))
    if 4 * kana > len(text):
        return False
    kanji, hangul = _KANJI.findall(_JAPANESE_WORDS.sub("", text)), sum(map(len, _HANGUL.findall(text)))
    # Each of these is also seen in Japanese names, so together they count once.
    is_unusual = (not kana and len(kanji) >= _LONG_RUN) or any(map(_is_rare, kanji))
    return sum(map(_sign_of_chinese, set(kanji))) + 2 * hangul + is_unusual + ("，" in text) >= 2 + 2 * kana


def _is_rare(kanji: str) -> bool:
    return kanji.encode("cp932", "ignore") >= _FIRST_RARE_KANJI


@cache
def _sign_of_chinese(kanji: str) -> int:
    """2 for a character that only Chinese uses, 1 for one that it uses far more, and -2 for one that it lacks."""
    if not (kanji.encode("gb2312", "ignore") or kanji.encode("big5", "ignore")):
        return -2
    if kanji in _CHINESE_WORDS or not kanji.encode("cp932", "ignore"):
        return 2
    return int(kanji in _MOSTLY_CHINESE)
