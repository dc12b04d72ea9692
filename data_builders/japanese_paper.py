"""A corpus shaped like that of Liu and Seki: 40 words, each in real sentences as slang and literally."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .builder import Row

TERMS_OF_EACH_TYPE = 20
MOST_USES = 30
_TEST_SHARE, _VALIDATION_SHARE = 0.3, 0.1


def paper_rows(labelled: Sequence[Row]) -> Iterator[Row]:
    """The words with the most uses of both kinds. A sentence serves one word, and keeps all its spans."""
    types: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in labelled:
        for span in row["spans"]:
            types[row["text"][span["start"] : span["end"]]][span["type"]] += 1
    # One kana or letter is part of thousands of words, which are no literal use of it.
    uses = {term: _uses(term, labelled) for term in types if len(term) > 1 or "一" <= term <= "鿿"}
    chosen: defaultdict[str, list[str]] = defaultdict(list)
    for term in sorted(uses, key=lambda term: (-min(map(len, uses[term])), term)):
        of_type = chosen[types[term].most_common(1)[0][0]]
        if len(of_type) < TERMS_OF_EACH_TYPE and all(uses[term]) and not any(term in t or t in term for t in of_type):
            of_type.append(term)

    taken: set[str] = set()
    for term_type, terms in chosen.items():
        # The rarest words choose their sentences first.
        for term in reversed(terms):
            for rows in uses[term]:
                for row in _split([row for row in rows if row["text"] not in taken]):
                    taken.add(row["text"])
                    yield {**row, "term": term, "term_type": term_type}


def _uses(term: str, labelled: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The rows where the term is a span, and those where it is outside every span, if only as part of a word."""
    slang, literal = [], []
    for row in (row for row in labelled if term in row["text"]):
        start = row["text"].index(term)
        if any(row["text"][span["start"] : span["end"]] == term for span in row["spans"]):
            slang.append(row)
        elif not any(span["start"] < start + len(term) and start < span["end"] for span in row["spans"]):
            literal.append(row)
    return slang, literal


def _split(rows: list[Row]) -> Iterator[Row]:
    """Hold out more than `social` does, which has too few uses of one word. Its held-out rows stay held out."""
    train = [row for row in rows if row["split"] == "train"]
    held_out = sorted((row for row in rows if row["split"] != "train"), key=lambda row: row["split"])
    size = min(len(rows), MOST_USES)
    num_test, num_validation = max(round(size * _TEST_SHARE), 1), round(size * _VALIDATION_SHARE)
    test = held_out[:num_test]
    splits = ["test"] * (num_test - len(test)) + ["validation"] * num_validation + ["train"] * size
    yield from ({**row, "split": "test"} for row in test)
    yield from ({**row, "split": split} for row, split in zip(train[: size - len(test)], splits, strict=False))
