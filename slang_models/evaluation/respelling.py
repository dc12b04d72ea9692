"""Respells abusive posts, to measure whether a classifier still flags them."""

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


def respell(
    texts: Sequence[str], train_rows: Sequence[Row], romanisations: Iterable[tuple[str, str, int]]
) -> dict[str, list[str]]:
    """Each kind of respelling of each lower-cased text. A text is unchanged where a kind doesn't apply.

    Four kinds change every insult: each Roman word of which four in five training uses are flagged. Two change every
    word that `romanisations` has, to another attested Roman spelling or to the other script.
    """
    generator = random.Random(0)
    uses, flagged = count_words(train_rows)
    roman, devanagari = defaultdict(list), {}
    for word, spelling, _ in sorted(romanisations, key=lambda entry: (uses[entry[0]], entry[2])):
        roman[word].append(spelling)
        devanagari[spelling] = word

    def at_a_vowel(change: Callable[[str], str]) -> Callable[[str], str]:
        def respell_word(word: str) -> str:
            vowels = list(_INNER_VOWEL.finditer(word))
            if not vowels or flagged[word] / (uses[word] + 1) < INSULT_RATE:
                return word
            vowel = generator.choice(vowels)
            return word[: vowel.start()] + change(vowel[0]) + word[vowel.end() :]

        return respell_word

    kinds: dict[str, Callable[[str], str]] = {
        "stretched": at_a_vowel(lambda vowel: vowel * 4),
        "masked": at_a_vowel(lambda _: "*"),
        "lookalikes": at_a_vowel(_LOOKALIKES.__getitem__),
        "long vowels": at_a_vowel(_LONG_VOWELS.__getitem__),
        "other spellings": lambda word: generator.choice(roman[devanagari[word]]) if word in devanagari else word,
        "other script": lambda word: roman[word][-1] if word in roman else devanagari.get(word, word),
    }

    def apply(change: Callable[[str], str]) -> list[str]:
        return [_WORD.sub(lambda match: change(match[0]), text.lower()) for text in texts]

    return {kind: apply(change) for kind, change in kinds.items()}
