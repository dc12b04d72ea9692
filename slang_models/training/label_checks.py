"""Finds the slips in labelled rows that no single row shows. Each row has a `place`, which the message names."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import chain

from ..checkpoints import ENGLISH_TAGGER, JAPANESE_TAGGER
from ..evaluation.ambiguity import FindWords
from ..modeling.japanese.language import has_japanese
from ..reading.exports import from_utf16
from ..reading.labelled import UTF16_ADVICE
from ..spans import Row

TRUST_ADVICE = "If the labels are as you mean them, give --trust_labels."
_WITHIN_WORD = re.compile("[A-Za-z]{2}")
_ENGLISH_PHRASE = re.compile("[A-Za-z]+ [A-Za-z]+")
_LIKENESS, _TIMES_RARER, _ROWS_FOR_ONE_STRAY = 0.75, 5, 20


def _from_utf8(text: str, offset: int) -> int:
    return len(text[:offset].encode(errors="replace")[:offset].decode(errors="ignore"))


def check_offsets(rows: Sequence[Row], find_words: FindWords) -> None:
    """Refuse offsets that fit the words better when they are read in another unit."""
    rows = [row for row in rows if row.get("spans") and not row["text"].isascii()]
    edges = [set(chain.from_iterable(words)) for words in find_words([row["text"] for row in rows])]
    for convert, advice in ((from_utf16, UTF16_ADVICE), (_from_utf8, "Offsets must count code points, not bytes")):
        votes: list[tuple[int, bool, Row, Row]] = []
        for row, own in zip(rows, edges, strict=True):
            # The reader has checked a span that comes with its word.
            for span in (span for span in row["spans"] if "word" not in span):
                for at in (span["start"], span["end"]):
                    vote = (convert(row["text"], at) in own) - (at in own)
                    votes.append((vote, bool(at and _WITHIN_WORD.match(row["text"], at - 1)), row, span))
        # A right span may cut a Japanese word, whose bounds are a guess, so there the file as a whole decides.
        # Bytes move every offset in Japanese, and so fit some by chance: they need both signs.
        is_outvoted = sum(vote for vote, *_ in votes) > 0
        for vote, cuts_latin, row, span in votes:
            if vote > 0 and ((is_outvoted or cuts_latin) if convert is from_utf16 else (is_outvoted and cuts_latin)):
                raise ValueError(
                    f"{row['place']}: the span {span['start']}-{span['end']} is "
                    f"{row['text'][span['start'] : span['end']]!r}, which cuts a word. {advice}. Add each span's text "
                    'to it as "word", which shows how its offsets count.'
                )


def check_language(rows: Sequence[Row], language: str) -> None:
    """Refuse a file that is mostly in the other language and, for the English model, any Japanese span."""
    if language == "en":
        name, model = "Japanese", JAPANESE_TAGGER
        others = [row for row in rows if has_japanese(row["text"])]
        wrong = [row for row in rows for span in row["spans"] if has_japanese(row["text"][span["start"] : span["end"]])]
    else:
        name, model = "English", ENGLISH_TAGGER
        others = [row for row in rows if _ENGLISH_PHRASE.search(row["text"]) and not has_japanese(row["text"])]
        wrong = []
    if 2 * len(others) > len(rows):
        wrong += others
    if wrong:
        raise ValueError(
            f"{wrong[0]['place']} is in {name}, which this model does not read. For such rows, start from "
            f"--model_name_or_path {model}."
        )


def name_uses(rows: Sequence[Row]) -> list[tuple[str, Row]]:
    """Each row's label and the type of each of its spans, with the row."""
    names = ([row.get("label"), *(span["type"] for span in row.get("spans", ()))] for row in rows)
    return [(name, row) for row, own in zip(rows, names, strict=True) for name in own if name is not None]


def check_names(rows: Sequence[Row], known: Sequence[str]) -> None:
    """Refuse a new label or span type that looks like a slip of the hand. `known` are the model's."""
    uses = name_uses(rows)
    counts = Counter(name for name, _ in uses)
    # A file with none of the model's labels has names of its own, however like the model's they are.
    meant = known if counts.keys() & known or len(counts) == 1 or "label" not in rows[0] else []
    for name, row in dict(reversed(uses)).items():
        if name in known:
            continue
        commoner = [other for other, count in counts.items() if count >= _TIMES_RARER * counts[name]]
        like = {other.lower(): other for other in [*meant, *commoner] if abs(len(other) - len(name)) <= 2}
        if close := get_close_matches(name.lower(), like, 1, _LIKENESS):
            raise ValueError(f"{row['place']}: is {name!r} a misspelling of {like[close[0]]!r}? {TRUST_ADVICE}")
        if row.get("label") == name and counts[name] == 1 and len(rows) >= _ROWS_FOR_ONE_STRAY:
            raise ValueError(f"{row['place']} is the only row with the label {name!r}. {TRUST_ADVICE}")
