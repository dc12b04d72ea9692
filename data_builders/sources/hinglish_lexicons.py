"""Transliterations, and the word lists of Kapoor et al., which are for the paper's system only."""

import csv
import json
from collections.abc import Iterator

from ..files import SourceFiles


def read_dakshina(files: SourceFiles, split: str = "*") -> Iterator[tuple[str, str, int]]:
    """A Devanagari word, a Roman spelling of it, and how many people wrote that."""
    for path in files.paths("dakshina-hi", f"*.{split}.tsv"):
        for line in path.read_text(encoding="utf-8").splitlines():
            devanagari, roman, count = line.split("\t")
            yield devanagari, roman, int(count)


def read_xlit_crowd(files: SourceFiles) -> dict[str, str]:
    """The Roman spelling of each Devanagari word."""
    pairs = (line.split("\t") for line in files.path("xlit-crowd", ".txt").read_text(encoding="utf-8").splitlines())
    return {pair[1].strip(): pair[0].strip().lower() for pair in pairs if len(pair) == 2}


def read_stop_words(files: SourceFiles) -> list[str]:
    return files.path("stopwords", "stop_hinglish").read_text(encoding="utf-8").split()


def read_translations(files: SourceFiles) -> dict[str, str]:
    translations = json.loads(files.path("kapoor-authors", ".json").read_text(encoding="cp1252"))
    return {word.lower(): english.lower() for word, english in translations.items()}


def read_profanities(files: SourceFiles) -> dict[str, str]:
    with files.path("kapoor-authors", ".csv").open(encoding="cp1252", newline="") as lines:
        return {word.strip().lower(): english.strip().lower() for word, english, *_ in filter(any, csv.reader(lines))}
