"""Changes to training rows that keep their labels true, and take away a shortcut that the model could learn."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ..spans import Row

_FEWEST_USES_OF_AN_ASIDE = 10
_LONGEST_RUN = 40


def recase(rows: Sequence[Row], share: float, generator: random.Random) -> list[Row]:
    """Change the case of some rows, or of one word in them."""

    def shout_one_word(text: str) -> str:
        words = text.split(" ")
        chosen = generator.randrange(len(words))
        return " ".join(word.upper() if at == chosen else word for at, word in enumerate(words))

    changes: list[Callable[[str], str]] = [str.lower, str.upper, str.capitalize, shout_one_word, shout_one_word]
    texts = [generator.choice(changes)(row["text"]) if generator.random() < share else row["text"] for row in rows]
    # A few letters, such as ß, change length with their case, which would move the spans.
    return [
        {**row, "text": text} if len(text) == len(row["text"]) else row for row, text in zip(rows, texts, strict=True)
    ]


def add_asides(rows: Sequence[Row], share: float, generator: random.Random) -> list[Row]:
    """Put a word such as "lol" before or after some of the written rows that have one span.

    Written literal uses stand beside other slang more often than written slang uses do, so without this a model takes
    slang nearby as a sign of the literal sense. An aside is a form that often opens or closes a row.
    """
    at_edges = Counter(
        (row["text"][span["start"] : span["end"]].lower(), span["type"], span["start"] == 0)
        for row in rows
        for span in row["spans"]
        if span["start"] == 0 or span["end"] == len(row["text"])
    )
    asides = [aside for aside, uses in at_edges.items() if uses >= _FEWEST_USES_OF_AN_ASIDE and aside[1] == "NEW_WORD"]

    def with_aside(row: Row) -> Row:
        word, span_type, opens = generator.choice(asides)
        start, moved = (0, len(word) + 1) if opens else (len(row["text"]) + 1, 0)
        spans = [{**span, "start": span["start"] + moved, "end": span["end"] + moved} for span in row["spans"]]
        spans.append({"start": start, "end": start + len(word), "type": span_type})
        return {**row, "text": f"{word} {row['text']}" if opens else f"{row['text']} {word}", "spans": spans}

    return [
        with_aside(row)
        if asides and row.get("source") == "written" and len(row["spans"]) == 1 and generator.random() < share
        else row
        for row in rows
    ]


def add_lead_ins(
    examples: Sequence[dict[str, Tensor]], share: float, outside: int, generator: random.Random
) -> list[dict[str, Tensor]]:
    """Start some examples with another one, or with a run of one of its plain tokens, as in a long text or spam."""

    def with_lead_in(example: dict[str, Tensor]) -> dict[str, Tensor]:
        other = generator.choice(examples)
        tokens = list(range(len(other["labels"]) - 1))
        plain = [token for token in tokens if other["labels"][token] == outside]
        if plain and generator.random() < 1 / 3:
            tokens = [0] + [generator.choice(plain)] * generator.randrange(3, _LONGEST_RUN)
        return {name: torch.cat([other[name][tokens], values[1:]]) for name, values in example.items()}

    return [with_lead_in(example) if generator.random() < share else example for example in examples]
