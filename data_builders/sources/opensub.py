"""OpenSub-Slang (Sun et al., NAACL 2024): film lines labelled by crowd workers."""

import csv
from collections.abc import Iterator

from ..files import SourceFiles


def read_opensub(files: SourceFiles) -> Iterator[tuple[str, str, str]]:
    """The split, sentence and slang term of each row of the official split. A negative's term is empty."""

    def read(name: str) -> list[dict[str, str]]:
        with files.path("opensub-slang", name).open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t"))

    tables = {name: read(name) for name in ("slang_OpenSub.tsv", "slang_OpenSub_negatives.tsv")}
    for entry in read("split.tsv"):
        row = tables[entry["file"]][int(entry["row"])]
        yield entry["split"].replace("dev", "validation"), row["SENTENCE"], row.get("SLANG_TERM", "")
