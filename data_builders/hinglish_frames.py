"""Fills the model-written frames, whose `{group}` and `{groupon}` stand for the name of a group of people."""

import random
from collections.abc import Iterable, Iterator

from .builder import Row

# There are fewer hateful frames, so each is filled more often.
_FILLINGS = {"benign": 3, "hate": 6}
# Each name, and its plural before a postposition.
_NAMES = """
muslim/muslimon musalman/musalmanon muslims/muslims hindu/hinduon hindus/hindus sikh/sikhon isai/isaiyon
christians/christians yahudi/yahudiyon dalit/daliton brahmin/brahmanon adivasi/adivasiyon aurat/auraton
ladkiyan/ladkiyon mahilayen/mahilaon women/women kinnar/kinnaron transgender/transgenders gay/gays lesbian/lesbians
samlaingik/samlaingikon pakistani/pakistaniyon bangladeshi/bangladeshiyon nepali/nepaliyon chinese/chinese
bihari/bihariyon kashmiri/kashmiriyon refugees/sharanarthiyon
hijra/hijron hijde/hijdon hijda/hijdon angrez/angrezon jain/jainiyon homosexual/homosexuals
"""
_GROUPS = [pair.split("/") for pair in _NAMES.split()]


def fill_frames(rows: Iterable[Row]) -> Iterator[Row]:
    """Hateful and benign frames draw on the same names, so that a name alone says nothing of the label."""
    generator = random.Random(0)
    for row in rows:
        if "{group" not in row["text"]:
            yield row
            continue
        for name, plural in generator.sample(_GROUPS, _FILLINGS[row["label"]]):
            yield {**row, "text": row["text"].replace("{group}", name).replace("{groupon}", plural)}
