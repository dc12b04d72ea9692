"""Posts that their publishers labelled for abuse, as (text, label) with our three labels."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from openpyxl import load_workbook

from ..files import SourceFiles

Labelled = Iterator[tuple[str, str]]
_IDENTITY_TARGETS = {"Religion", "Sexual Oriantation", "Race", "Community", "Gender"}
_ESCAPED_BYTES = re.compile(r"(?:\\x[0-9a-f]{2})+")


def read_table(path: Path, delimiter: str = ",") -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        yield from csv.DictReader(
            lines, delimiter=delimiter, quoting=csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
        )


def read_rows(files: SourceFiles, source: str, pattern: str = "*") -> Iterator[dict[str, str]]:
    return (row for path in files.paths(source, pattern) for row in read_table(path))


def read_hot(files: SourceFiles) -> Labelled:
    with files.path("hot", ".csv").open(encoding="utf-8", newline="") as lines:
        for label, *cells in filter(any, csv.reader(lines)):
            # Some tweets were split at their semicolons, and one repeats its label.
            text = ";".join(cell for cell in cells if cell and cell != label)
            text = _ESCAPED_BYTES.sub(
                lambda run: bytes.fromhex(run[0].replace("\\x", "")).decode(errors="ignore"), text
            )
            yield re.sub(r"\\[nrt]", " ", text).replace("\\'", "'"), ("benign", "hate", "abusive")[int(label)]


def read_davidson(files: SourceFiles) -> Labelled:
    return ((row["tweet"], ("hate", "abusive", "benign")[int(row["class"])]) for row in read_rows(files, "davidson"))


def read_bullyexplain(files: SourceFiles) -> Labelled:
    with files.path("bullyexplain", ".xlsx").open("rb") as file:
        for text, label, _, target in load_workbook(file).worksheets[0].iter_rows(2, max_col=4, values_only=True):
            if label == "Bully":
                yield str(text), "hate" if target in _IDENTITY_TARGETS else "abusive"
            elif label:
                yield str(text), "benign"


def read_thar(files: SourceFiles) -> Labelled:
    return (
        (row["Comment"], "hate" if row["SubTask1"] == "AntiReligion" else "benign") for row in read_rows(files, "thar")
    )


def read_trac2(files: SourceFiles) -> Labelled:
    for row in read_rows(files, "trac2"):
        if row["Sub-task A"] == "OAG":
            yield row["Text"], "abusive"
        elif (row["Sub-task A"], row["Sub-task B"]) == ("NAG", "NGEN"):
            yield row["Text"], "benign"


def read_indian_politics(files: SourceFiles) -> Labelled:
    return (
        (row["tweet_text"], "abusive" if row["offense"] == "1" else "benign")
        for row in read_rows(files, "indian-politics")
    )


def read_uli(files: SourceFiles) -> Labelled:
    """Gendered abuse is hate, and other explicit language is abusive, when most of a post's annotators say so."""

    def majorities(question: str) -> dict[str, bool]:
        return {
            row["text"]: (votes := list(row.values())[2:]).count("1.0") > votes.count("0.0")
            for row in read_rows(files, "uli", f"*_{question}.csv")
        }

    gendered, explicit = majorities("l1"), majorities("l3")
    for text, is_gendered in gendered.items():
        label = "hate" if is_gendered else "abusive" if explicit.get(text) else "benign"
        yield text.replace("<handle replaced>", "@user"), label


def read_macd(files: SourceFiles) -> Labelled:
    return ((row["text"], "abusive" if row["label"] == "0" else "benign") for row in read_rows(files, "macd"))


ABUSE_READERS: dict[str, Callable[[SourceFiles], Labelled]] = {
    "hot": read_hot,
    "davidson": read_davidson,
    "bullyexplain": read_bullyexplain,
    "thar": read_thar,
    "trac2": read_trac2,
    "indian-politics": read_indian_politics,
    "uli": read_uli,
    "macd": read_macd,
}
