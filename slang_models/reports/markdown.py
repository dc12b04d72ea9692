"""Tables of scores, for cards and for the experiments."""

import re
from collections.abc import Iterable, Mapping, Sequence

Cells = Iterable[float | str | None]


def markdown_table(header: Sequence[str], rows: Mapping[str, Cells] | Iterable[tuple[str, Cells]]) -> str:
    """Each row has a name and its cells. Numbers are shares, and are written as percentages."""

    def cell(value: float | str | None) -> str:
        if isinstance(value, str):
            return re.sub(r"[|<\[\n]", r"\\\g<0>", value)
        return "" if value is None else f"{100 * value:.1f}"

    named = rows.items() if isinstance(rows, Mapping) else rows
    lines = [header, ["---"] * len(header), *([cell(name), *map(cell, row)] for name, row in named)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def side_by_side(corner: str, columns: Mapping[str, Mapping[str, float | None]]) -> str:
    """A row for each name that some column has a number for."""
    names = dict.fromkeys(name for column in columns.values() for name, value in column.items() if value is not None)
    return markdown_table([corner, *columns], {name: [own.get(name) for own in columns.values()] for name in names})
