"""Changes to training rows that keep their labels true, and take away a shortcut that the model could learn."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from ...modeling.text.encoded_texts import EncodedTexts, Integers
from ...spans import Row

_FEWEST_USES_OF_AN_ASIDE = 10
_LONGEST_RUN = 40


def draw_spans(rows: Sequence[Row], generator: random.Random | None) -> list[Row]:
    """Keep each of a teacher's spans by its `chance`, so that over many views the model learns the teacher's doubt.

    With no generator, those that are likelier than not are kept.
    """
    draw = generator.random if generator else lambda: 0.5
    return [
        {**row, "spans": [span for span in row["spans"] if draw() < span["chance"]]}
        if row["spans"] and "chance" in row["spans"][0]
        else row
        for row in rows
    ]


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
        if row.get("source") != "teacher"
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


def transplant(
    uses: Sequence[tuple[str, str | None]], hosts: Sequence[Row], count: int, generator: random.Random
) -> list[Row]:
    """Put words where `hosts` have their only span, to show them in new contexts. A use's type is None for no slang."""
    hosts = [row for row in hosts if len(row["spans"]) == 1]

    def into(host: Row) -> Row:
        (word, span_type), start, end = generator.choice(uses), host["spans"][0]["start"], host["spans"][0]["end"]
        spans = [{"start": start, "end": start + len(word), "type": span_type}] if span_type else []
        return {"text": host["text"][:start] + word + host["text"][end:], "spans": spans}

    return [into(host) for host in generator.sample(hosts, min(count, len(hosts)))] if uses else []


def add_lead_ins(
    encoded: EncodedTexts, rows: Integers, share: float, outside: int, generator: random.Random
) -> EncodedTexts:
    """The `rows`, some of which start with another, or with a run of one plain token, as in a long text or spam."""
    labels, starts, ends = encoded.inputs["labels"], encoded.starts, encoded.starts + encoded.lengths

    def with_lead_in(row: int) -> list[int]:
        other = rows[generator.randrange(len(rows))]
        tokens = list(range(starts[other], ends[other] - 1))
        plain = [token for token in tokens if labels[token] == outside]
        if plain and generator.random() < 1 / 3:
            tokens = tokens[:1] + [generator.choice(plain)] * generator.randrange(3, _LONGEST_RUN)
        return [*tokens, *range(starts[row] + 1, ends[row])]

    is_led = np.array([generator.random() < share for _ in rows], bool)
    led = [with_lead_in(row) for row in rows[is_led]]
    tokens = np.concatenate([encoded.tokens_of(rows[~is_led]), np.fromiter(chain.from_iterable(led), np.int64)])
    return encoded.take(tokens, np.concatenate([encoded.lengths[rows[~is_led]], np.fromiter(map(len, led), np.int64)]))
