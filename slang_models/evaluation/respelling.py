"""Disguises words, to measure what a classifier still flags, and what it then flags wrongly."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..spans import Row
from ..training.classifier.tokenizers import INSULT_RATE, count_words

_WORD = re.compile("[a-z]+|[\u0900-\u0963]+")
_INNER_VOWEL = re.compile(r"(?<=.)[aeiou](?=.)")
_LOOKALIKES = {"a": "@", "e": "3", "i": "1", "o": "0", "u": "*"}
_LONG_VOWELS = {"a": "aa", "i": "ee", "u": "oo", "o": "au", "e": "ai"}
_CYRILLIC = str.maketrans("aeo", "аео")
_SMALL_CAPITALS = str.maketrans("abcdefghijklmnoprstuvwyz", "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ")
_VIRAMA = "\N{DEVANAGARI SIGN VIRAMA}"


class Respeller:
    """Most kinds change single words. Two change every word that `romanisations` has, as people really spell it."""

    def __init__(self, train_rows: Sequence[Row], romanisations: Iterable[tuple[str, str, int]]) -> None:
        generator, (uses, flagged) = random.Random(0), count_words(train_rows)
        self.insults = {word for word, count in flagged.items() if count / (uses[word] + 1) >= INSULT_RATE}
        roman, devanagari = defaultdict(list), {}
        for word, spelling, _ in sorted(romanisations, key=lambda entry: (uses[entry[0]], entry[2])):
            roman[word].append(spelling)
            devanagari[spelling] = word

        def at_a_vowel(change: Callable[[str], str]) -> Callable[[str], str]:
            def respell(word: str) -> str:
                if not (vowels := list(_INNER_VOWEL.finditer(word))):
                    return word
                vowel = generator.choice(vowels)
                return word[: vowel.start()] + change(vowel[0]) + word[vowel.end() :]

            return respell

        def if_roman(change: Callable[[str], str]) -> Callable[[str], str]:
            return lambda word: change(word) if word.isascii() else word

        self.of_single_words = {
            "stretched": at_a_vowel(lambda vowel: vowel * 4),
            "masked": at_a_vowel(lambda _: "*"),
            "signs for letters": at_a_vowel(_LOOKALIKES.__getitem__),
            "long vowels": at_a_vowel(_LONG_VOWELS.__getitem__),
            "an emoji inside": at_a_vowel(lambda vowel: f"{vowel}🙂"),
            "Cyrillic letters": lambda word: word.translate(_CYRILLIC),
            "small capitals": lambda word: word.translate(_SMALL_CAPITALS),
            "cut into pieces": if_roman(lambda word: " ".join(re.findall("..?", word))),
            "spelt out": if_roman(".".join),
            "inside a hashtag": if_roman(lambda word: f"#Ye{word.title()}Hai"),
            "spaces round a halant": lambda word: word.replace(_VIRAMA, f" {_VIRAMA} "),
        }
        self.of_all_words: dict[str, Callable[[str], str]] = {
            "other spellings": lambda word: generator.choice(roman[devanagari[word]]) if word in devanagari else word,
            "other script": lambda word: roman[word][-1] if word in roman else devanagari.get(word, word),
        }

    def respell(self, texts: Sequence[str], *, harmful: bool) -> dict[str, list[str]]:
        """For each kind, the texts that it changes. In a harmful one it takes the insults, else the longest word."""
        respelled = defaultdict(list)
        for text in (text.lower() for text in texts):
            words = _WORD.findall(text)
            chosen = self.insults.intersection(words) if harmful else {max(words, key=len, default="")}
            for kind, change in (self.of_single_words | self.of_all_words).items():
                new = {word: change(word) for word in words if word in chosen or kind in self.of_all_words}
                if (changed := _WORD.sub(lambda match: new.get(match[0], match[0]), text)) != text:  # noqa: B023
                    respelled[kind].append(changed)
        return respelled
