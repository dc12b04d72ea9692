"""Builds the two Hinglish tokenizers from training rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ...data_builders.files import SourceFiles
from ...data_builders.sources import hinglish_lexicons as lexicons
from ...modeling.hinglish.featurizer import HinglishFeaturizer
from ...modeling.hinglish.spelling import clean, phonetic_keys
from ...modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from ...modeling.text.featurizer import SPECIAL_TOKENS
from ...spans import Row

_FEWEST_USES = 3
INSULT_RATE, _INNOCENT_RATE = 0.8, 0.4
_SHORTEST_VARIANT_KEY = 5


def build_tokenizer(preprocessing: str, rows: Sequence[Row], files: SourceFiles, vocab_size: int) -> HinglishTokenizer:
    tables = {"preprocessing": preprocessing} | (
        _paper_tables(files) if preprocessing == "paper" else _phonetic_tables(rows, files)
    )
    forms = HinglishFeaturizer(settings=tables).forms([row["text"] for row in rows])
    commonest = Counter(chain.from_iterable(forms)).most_common(vocab_size - len(SPECIAL_TOKENS))
    return HinglishTokenizer.from_vocabulary([form for form, count in commonest if count > 1], **tables)


def count_words(rows: Sequence[Row]) -> tuple[Counter[str], Counter[str]]:
    """In how many rows each word occurs, and in how many flagged ones."""
    uses: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    for row, words in zip(rows, clean([" ".join(row["text"].split()) for row in rows]), strict=True):
        distinct = [word for word in dict.fromkeys(words.split()) if "*" not in word]
        uses.update(distinct)
        flagged.update(distinct if row["label"] else ())
    return uses, flagged


def _paper_tables(files: SourceFiles) -> dict[str, Any]:
    profanities = lexicons.read_profanities(files)
    keys = zip(phonetic_keys(list(profanities)), profanities.values(), strict=True)
    return {
        "stop_words": [word for word in lexicons.read_stop_words(files) if word not in profanities],
        "transliterations": lexicons.read_xlit_crowd(files),
        "translations": lexicons.read_translations(files) | profanities,
        "variants": {key: english for key, english in keys if len(key) >= _SHORTEST_VARIANT_KEY},
    }


def _phonetic_tables(rows: Sequence[Row], files: SourceFiles) -> dict[str, Any]:
    # The written rows use insults innocently on purpose, far more often than people do.
    uses, flagged = count_words([row for row in rows if row.get("source") != "written"])
    words = [word for word, count in uses.most_common() if count >= _FEWEST_USES]
    key_of = dict(zip(words, phonetic_keys(words), strict=True))

    # Where people romanise a word otherwise than the rules do, as with English loans, their spelling wins.
    attested = sorted(lexicons.read_dakshina(files, "train"), key=lambda entry: (uses[entry[1]], entry[2]))
    roman = {word: spelling for word, spelling, _ in attested if word in key_of}
    own_forms = {
        word: key for word, key in zip(roman, phonetic_keys(list(roman.values())), strict=True) if key != key_of[word]
    }

    # An innocent word must not share the key of an insult, as "sheet" would.
    spellings = defaultdict(list)
    for word in words:
        spellings[own_forms.get(word, key_of[word])].append(word)
    rate = {word: flagged[word] / uses[word] for word in words}
    for key, group in spellings.items():
        worst = max(flagged[word] / (uses[word] + _FEWEST_USES) for word in group)
        if worst >= INSULT_RATE:
            own_forms |= {word: f"{key}'" for word in group if rate[word] < _INNOCENT_RATE}

    maskable = [word for word in words if word.isascii() and flagged[word] / (uses[word] + 1) >= INSULT_RATE]
    return {"own_forms": own_forms, "maskable": maskable}
