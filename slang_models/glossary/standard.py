"""Which words have a standard sense, by Wiktionary or by MeCab's dictionary."""

from collections.abc import Collection
from functools import cache

from safetensors import safe_open

from ..checkpoints import ENGLISH_TAGGER, PRETRAINED, WEIGHTS_FILE
from ..modeling.english.featurizer import DICTIONARY_TABLE, STANDARD_FLAG
from ..modeling.japanese.segmentation import segment
from ..modeling.text.count_table import CountTable
from ..modeling.text.encoded_texts import Flags
from ..modeling.text.hashing import hash_texts


def are_standard(words: Collection[str], longest_japanese: int = 12) -> Flags:
    """Give them in lower case. A phrase is not standard."""
    standard = _english_dictionary()(hash_texts(words))[:, 0] & STANDARD_FLAG > 0
    for at, word in enumerate(words):
        if not word.isascii() and len(word) <= longest_japanese and word.isalpha():
            standard[at] |= segment(word).unknown == [False]
    return standard


@cache
def _english_dictionary() -> CountTable:
    with safe_open(PRETRAINED / ENGLISH_TAGGER / WEIGHTS_FILE, "np") as tensors:
        return CountTable(*(tensors.get_tensor(f"{DICTIONARY_TABLE}.{part}") for part in ("keys", "values")))
