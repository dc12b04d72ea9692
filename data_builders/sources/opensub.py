"""OpenSub-Slang (Sun et al., NAACL 2024): film lines labelled by crowd workers."""

import csv
from collections.abc import Iterator
from pathlib import Path

from .. import own_labels
from ..files import SourceFiles


def read_opensub(files: SourceFiles) -> Iterator[tuple[str, str, str]]:
    """The split, sentence and slang term of each row of the official split. A negative's term is empty."""

    def read(path: Path) -> list[dict[str, str]]:
        with path.open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t"))

    names = ("slang_OpenSub.tsv", "slang_OpenSub_negatives.tsv")
    tables = {name: read(files.path("opensub-slang", name)) for name in names}
    for entry in read(own_labels.LABELS / "opensub-split.tsv"):
        row = tables[entry["file"]][int(entry["row"])]
        yield entry["split"].replace("dev", "validation"), row["SENTENCE"], row.get("SLANG_TERM", "")
