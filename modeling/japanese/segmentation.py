"""MeCab's words, with the ipadic dictionary."""

import re
from functools import cache
from typing import Any, NamedTuple

NUM_POS_IDS = 69
# MeCab returns nothing for huge input, and is quadratic in a run of unknown characters.
_PIECE = re.compile(r".{1,512}(?:\n|$)|.{1,512}[。 ]|.{1,512}")
_FORMAT = r'"%m\t%h\t%s\t"'


class Words(NamedTuple):
    surfaces: list[str]
    pos_ids: list[int]
    unknown: list[bool]


@cache
def _mecab() -> Any:
    """One for each process. It can't be pickled, so no tokenizer holds it."""
    # Imported here, so that those who tag no Japanese don't load them.
    import fugashi
    import ipadic

    return fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -F {_FORMAT} -U {_FORMAT} -E ""')


def segment(lines: str) -> Words:
    """Split each line into words that, joined, are its characters less the spaces. There must be no NUL or tab."""
    words = Words([], [], [])
    # `parse` returns a copy. Nodes would point into memory that another thread's call overwrites.
    for parsed in filter(None, map(_mecab().parse, _PIECE.findall(lines))):
        fields = parsed.split("\t")
        words.surfaces.extend(fields[::3])
        words.pos_ids.extend(map(int, fields[1::3]))
        words.unknown.extend(map("1".__eq__, fields[2::3]))
    return words
