"""Posts whose licences allow commercial use, as the texts that our labels count in."""

import re
from collections.abc import Callable, Iterator

from ..files import SourceFiles
from ..own_labels import squeeze
from .abuse import read_rows, read_table
from .social_media import read_goemotions

_SENTIMIX_HEADER = re.compile(r"^meta\t\d+\t\w+\n", re.MULTILINE)
# Its tokens were split at every sign, even in addresses and handles.
_SENTIMIX_REPAIRS = [
    (r"\s*https? ?//.*", ""),
    (r"@ \S+(?: _+ \S+| _+)*", "@user"),
    (r"(?:RT )?@user(?: @user)*", "@user"),
    ("# ", "#"),
]


def read_sentimix(files: SourceFiles) -> Iterator[str]:
    for post in _SENTIMIX_HEADER.split(files.path("sentimix", ".txt").read_text(encoding="utf-8")):
        text = squeeze(" ".join(line.partition("\t")[0] for line in post.split("\n")))
        for pattern, repair in _SENTIMIX_REPAIRS:
            text = re.sub(pattern, repair, text)
        yield text


def read_phinc(files: SourceFiles) -> Iterator[str]:
    rows = read_table(files.path("phinc", ".tsv"), "\t")
    return (re.sub(r"(?:\s*@\w+)+", " @user ", row["Sentence"]) for row in rows)


def read_uli_posts(files: SourceFiles) -> Iterator[str]:
    return (re.sub(r"(?:\s*<handle replaced>)+", " @user ", row["text"]) for row in read_rows(files, "uli", "*_l1.csv"))


OPEN_READERS: dict[str, Callable[[SourceFiles], Iterator[str]]] = {
    "sentimix": read_sentimix,
    "phinc": read_phinc,
    "uli": read_uli_posts,
    "brighter-hin": lambda files: (row["text"] for row in read_rows(files, "brighter-hin")),
    "toxic-spans": lambda files: (row["text"] for row in read_rows(files, "toxic-spans")),
    "goemotions": read_goemotions,
}
