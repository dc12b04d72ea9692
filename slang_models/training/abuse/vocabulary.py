"""Builds the tokenizer from training rows, the glossary and Dakshina's spellings."""

from collections import Counter
from collections.abc import Sequence

from ...glossary.abuse import abusive_senses
from ...glossary.inflection import listed_forms
from ...modeling.abuse.featurizer import MARKS, AbuseFeaturizer
from ...modeling.abuse.tokenization_abuse import AbuseTokenizer
from ...modeling.abuse.words import NUMBER
from ...modeling.hinglish.spelling import phonetic_keys
from ...modeling.text.featurizer import SPECIAL_TOKENS
from ...spans import Row

Romanisation = tuple[str, str, int]
_FEWEST_USES = 2


def build_tokenizer(rows: Sequence[Row], romanisations: Sequence[Romanisation], size: int) -> AbuseTokenizer:
    plain = AbuseFeaturizer()
    uses = Counter(NUMBER if word.isdecimal() else word for row in rows for word in plain.spellings(row["text"]))
    commonest = uses.most_common(size - len(SPECIAL_TOKENS) - len(MARKS))
    known = dict.fromkeys(word for word, count in commonest if count >= _FEWEST_USES and "*" not in word)

    # Where people romanise a word otherwise than the rules do, as with English loans, their spelling wins.
    attested = sorted(romanisations, key=lambda entry: (uses[entry[1]], entry[2]))
    roman = {word: spelling for word, spelling, _ in attested if word in known}
    sounds = zip(roman, phonetic_keys(list(roman.values())), phonetic_keys(list(roman)), strict=True)

    forms = (form for sense in abusive_senses().values() if sense.use != "rarely" for form in listed_forms([sense]))
    abusive = dict.fromkeys(words[0] for words in map(plain.spellings, forms) if len(words) == 1)
    marked = Counter(
        word
        for row in rows
        for span in row["spans"]
        for word in plain.spellings(row["text"][span["start"] : span["end"]])
    )
    return AbuseTokenizer.from_vocabulary(
        known,
        own_sounds={word: theirs for word, theirs, by_rule in sounds if theirs != by_rule},
        abusive=sorted(abusive, key=lambda word: -marked[word]),
    )
