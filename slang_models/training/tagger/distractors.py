"""Puts into English training rows what real posts are full of, and what looks like slang but isn't."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from ...evaluation.scores import slang_forms
from ...glossary.look_up import bundled_glossary
from ...spans import Row, overlaps

# How the publishers of our sources hid a name, and pronouns that a name can stand for.
_PLACE_FOR_A_NAME = re.compile(r"\[NAME\]|(?<!\S)@user\b|\b(?P<pronoun>[Hh]e|[Ss]he|him)\b")
_SHARE_OF_PRONOUNS = 0.15
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]{2,11}\b")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{4,12}(?![^\s.,!?])")
_CLAUSE = re.compile(r"[^\s.,!?][^.,!?]*[.,!?]*")
_LONGEST_SHORT_POST = 5
_KEY_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_NEIGHBOURS = {key: row[max(at - 1, 0) : at + 2] for row in _KEY_ROWS for at, key in enumerate(row)}


class Distractors:
    """Names, emotes and typos are made from the words of `rows`. None is a form of slang."""

    def __init__(self, rows: Sequence[Row], generator: random.Random) -> None:
        self.generator, self.slang = generator, slang_forms(rows)
        plain, capitalised = (
            Counter(chain.from_iterable(pattern.findall(row["text"]) for row in rows))
            for pattern in (_PLAIN_WORD, _CAPITALISED)
        )
        self.words = list(plain) or ["word"]
        self.names = [name for name, uses in capitalised.items() if uses > plain[name.lower()]] or ["Name"]

    def with_names(self, row: Row) -> Row:
        for place in reversed(list(_PLACE_FOR_A_NAME.finditer(row["text"]))):
            if not place["pronoun"] or self.generator.random() < _SHARE_OF_PRONOUNS:
                row = self._replaced(row, *place.span(), self._name())
        return row

    def with_emote(self, row: Row) -> Row:
        """At either end, and sometimes repeated, as in a stream's chat."""
        choose, word = self.generator.choice, self._made_up()
        emote = choose([word.upper()[:6], word.title(), word[:5] + choose(self.words).title(), word.title()[:5] + "W"])
        if self._is_slang(emote):
            return row
        emotes, end = " ".join([emote] * choose([1, 1, 1, 2, 3])), len(row["text"])
        return self._replaced(row, *choose([(end, end, f" {emotes}")] * 3 + [(0, 0, f"{emotes} ")]))

    def with_typo(self, row: Row) -> Row:
        if not (words := list(_PLAIN_WORD.finditer(row["text"]))):
            return row
        choose = self.generator.choice
        word = (place := choose(words))[0]
        at = self.generator.randrange(1, len(word))
        near = choose(_NEIGHBOURS[word[at]])
        middle = choose([word[at - 1], word[at] + word[at - 1], word[at - 1] + near, word[at - 1 : at + 1] + near])
        return self._replaced(row, *place.span(), word[: at - 1] + middle + word[at + 1 :])

    def shortened(self, row: Row) -> Row:
        """One short clause of the row, if it has any that cuts no span."""
        clauses = [own for own in _CLAUSE.finditer(row["text"]) if own[0].count(" ") < _LONGEST_SHORT_POST]
        if not clauses:
            return row
        start = (clause := self.generator.choice(clauses)).start()
        end = start + len(clause[0].rstrip(".,!? "))
        spans = [span for span in row["spans"] if overlaps((start, end), [span])]
        if any(span["start"] < start or span["end"] > end for span in spans):
            return row
        return {**row, "text": row["text"][start:end], "spans": [_moved(span, -start) for span in spans]}

    def _name(self) -> str:
        choose = self.generator.choice
        name = choose(self.names) if self.generator.random() < 0.5 else self._made_up().title()
        return choose([name, name, name, name.lower(), name.lower(), name.upper()[: choose([2, 3, 3, 4])]])

    def _made_up(self) -> str:
        """The start of one name or word and the end of another."""
        first, second = (self.generator.choice(self.generator.choice([self.names, self.words])) for _ in range(2))
        return (first[: self.generator.randint(2, 4)] + second[-self.generator.randint(1, 4) :]).lower()

    def _is_slang(self, word: str) -> bool:
        return word.lower() in self.slang or bundled_glossary("en").look_up(word) is not None

    def _replaced(self, row: Row, start: int, end: int, new: str) -> Row:
        if overlaps((start, end), row["spans"]) or self._is_slang(new):
            return row
        spans = [_moved(span, len(new) - (end - start)) if span["start"] >= end else span for span in row["spans"]]
        return {**row, "text": row["text"][:start] + new + row["text"][end:], "spans": spans}


def _moved(span: Row, steps: int) -> Row:
    return {**span, "start": span["start"] + steps, "end": span["end"] + steps}
