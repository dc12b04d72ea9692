"""Urban Dictionary's example sentences, from the 3D-EX collection."""

import csv
from collections.abc import Iterator

from ..files import SourceFiles


def read_urban_dictionary(files: SourceFiles) -> Iterator[tuple[str, str]]:
    """Pairs of a term and an example of it."""
    for path in files.paths("urban-3dex"):
        with path.open(encoding="utf-8", newline="") as lines:
            yield from ((row["WORD"], row["EXAMPLE"]) for row in csv.DictReader(lines))
