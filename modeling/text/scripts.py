"""Facts of spelling that the featurizers and the glossaries share."""

import re
from collections.abc import Iterator
from itertools import product

# Less the marks ・, ー and ゛, which alone make no word.
KANA = "\u3041-\u3096\u30a1-\u30fa\uff66-\uff6f\uff71-\uff9d"
KANJI = "\u3400-\u9fff\U00020000-\U0003ffff"
STRETCH = r"(\D)\1{2,}"
_TO_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}
_TO_KATAKANA = {hiragana: katakana for katakana, hiragana in _TO_HIRAGANA.items()}


def fold_kana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def to_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def shortenings(word: str, runs: re.Pattern[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each way to cut the word's `runs` of one letter to two letters or to one, with the lengths that it chose."""
    for lengths in product((2, 1), repeat=len(runs.findall(word))):
        chosen = iter(lengths)
        yield runs.sub(lambda run: run[0][0] * next(chosen), word), lengths  # noqa: B023
