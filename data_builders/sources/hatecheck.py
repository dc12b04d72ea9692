"""HateCheck and HateCheckHIn: templated tests of a classifier's behaviour. Never train on them."""

from collections.abc import Iterator

from ..builder import Row
from ..files import SourceFiles
from .abuse import read_table


def read_hatecheck(files: SourceFiles) -> Iterator[Row]:
    """Each case's `suite`, `function`, `text`, `target` and whether it is `hateful`."""
    for suite, source in (("HateCheckHIn", "hatecheckhin"), ("HateCheck", "hatecheck-en")):
        for row in (row for path in files.paths(source) for row in read_table(path)):
            yield {
                "suite": suite,
                "function": f"F{row['functionality']}" if row["functionality"].isdigit() else row["functionality"],
                "text": row["test_case"],
                "target": row.get("target", row.get("target_ident")),
                "hateful": row.get("label", row.get("label_gold")) == "hateful",
            }
