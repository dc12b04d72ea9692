"""Fills the model-written frames, whose `{group}` and `{groupon}` stand for the name of a group of people."""

import random
from collections.abc import Iterator

from .builder import Row
from .own_labels import read_written

_FILLINGS = 3
# Each name, and its plural before a postposition.
_NAMES = """
muslim/muslimon musalman/musalmanon muslims/muslims hindu/hinduon hindus/hindus sikh/sikhon isai/isaiyon
christians/christians yahudi/yahudiyon dalit/daliton brahmin/brahmanon adivasi/adivasiyon aurat/auraton
ladkiyan/ladkiyon mahilayen/mahilaon women/women kinnar/kinnaron transgender/transgenders gay/gays lesbian/lesbians
samlaingik/samlaingikon pakistani/pakistaniyon bangladeshi/bangladeshiyon nepali/nepaliyon chinese/chinese
bihari/bihariyon kashmiri/kashmiriyon refugees/sharanarthiyon
angrez/angrezon jain/jainiyon homosexual/homosexuals
musalman/musalmano muslim/muslimo hindu/hinduo marwadi/marwadiyon bengali/bengaliyon rohingya/rohingyaon
viklang/viklangon apahij/apahijon disabled/disabled immigrants/immigrants jews/jews blacks/blacks ladies/ladies
"""
_NAMES_IN_DEVANAGARI = """
मुस्लिम/मुस्लिमों मुसलमान/मुसलमानों हिंदू/हिंदुओं हिन्दू/हिन्दुओं सिख/सिखों ईसाई/ईसाइयों यहूदी/यहूदियों दलित/दलितों
ब्राह्मण/ब्राह्मणों आदिवासी/आदिवासियों औरत/औरतों लड़कियां/लड़कियों महिलाएं/महिलाओं किन्नर/किन्नरों समलैंगिक/समलैंगिकों
पाकिस्तानी/पाकिस्तानियों बांग्लादेशी/बांग्लादेशियों नेपाली/नेपालियों बिहारी/बिहारियों कश्मीरी/कश्मीरियों जैन/जैनियों
शरणार्थी/शरणार्थियों विकलांग/विकलांगों दिव्यांग/दिव्यांगों
"""
_ROMAN, _DEVANAGARI = ([pair.split("/") for pair in names.split()] for names in (_NAMES, _NAMES_IN_DEVANAGARI))


def written_rows() -> Iterator[Row]:
    """Hateful and benign frames draw on the same names, so that a name alone says nothing of the label."""
    generator = random.Random(0)
    for row in read_written("hi"):
        if "{group" not in row["text"]:
            yield row
            continue
        groups = _DEVANAGARI if any("\u0900" <= letter <= "\u097f" for letter in row["text"]) else _ROMAN
        for name, plural in generator.sample(groups, _FILLINGS):
            yield _filled(row, name, plural)


def _filled(row: Row, name: str, plural: str) -> Row:
    def fill(end: int | None = None) -> str:
        return row["text"][:end].replace("{group}", name).replace("{groupon}", plural)

    spans = [span | {"start": len(fill(span["start"])), "end": len(fill(span["end"]))} for span in row["spans"]]
    return {**row, "text": fill(), "spans": spans}
