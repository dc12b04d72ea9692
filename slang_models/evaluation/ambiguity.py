"""How well a tagger tells the senses of the forms that occur both as slang and literally."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..modeling.text.encoded_texts import Offsets
from ..spans import Row, overlaps
from .scores import Rows, slang_forms, span_form

FindWords = Callable[[Sequence[str]], Iterable[Offsets]]


def sense_scores(
    predictions: Rows, rows: Sequence[Row], train_rows: Sequence[Row], find_words: FindWords
) -> dict[str, float]:
    """Score each use, in `rows`, of a form that `train_rows` have in both senses.

    A literal use is made of whole words, so ワイ in ワイン is none. A use counts as flagged if a span overlaps it.
    """
    forms = slang_forms(train_rows)
    ambiguous = {form for _, form, _, is_slang in find_uses(train_rows, forms, find_words) if not is_slang}
    outcomes = Counter(
        (is_slang, overlaps(offsets, predictions[row]))
        for row, _, offsets, is_slang in find_uses(rows, ambiguous, find_words)
    )
    slang, literal = (
        outcomes[sense, sense] / max(outcomes[sense, True] + outcomes[sense, False], 1) for sense in (True, False)
    )
    return {
        "ambiguous_slang_recall": slang,
        "ambiguous_literal_recall": literal,
        "ambiguous_balanced_accuracy": (slang + literal) / 2,
    }


def find_uses(
    rows: Sequence[Row], forms: set[str], find_words: FindWords
) -> Iterator[tuple[int, str, tuple[int, int], bool]]:
    """The row, form, offsets and sense of each use of `forms`."""
    longest = max(map(len, forms), default=0)
    for number, (row, words) in enumerate(zip(rows, find_words([row["text"] for row in rows]), strict=True)):
        for span in row["spans"]:
            if (form := span_form(row["text"], span)) in forms:
                yield number, form, (span["start"], span["end"]), True
        for first, (start, _) in enumerate(words[1:-1], start=1):
            for _, end in words[first : min(first + longest, len(words) - 1)]:
                if (form := row["text"][start:end].lower()) in forms and not overlaps((start, end), row["spans"]):
                    yield number, form, (start, end), False
