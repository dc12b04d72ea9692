"""Everyday Hinglish, which is taken to be benign: requests to an assistant, and chat messages."""

import json
from collections.abc import Callable

from ..files import SourceFiles
from .abuse import Labelled, read_table


def read_hinglish_top(files: SourceFiles) -> Labelled:
    return ((row["cs_query"], "benign") for path in files.paths("hinglish-top") for row in read_table(path, "\t"))


def read_hinglishnorm(files: SourceFiles) -> Labelled:
    return ((row["inputText"], "benign") for row in json.loads(files.path("hinglishnorm", ".json").read_bytes()))


EVERYDAY_READERS: dict[str, Callable[[SourceFiles], Labelled]] = {
    "hinglish-top": read_hinglish_top,
    "hinglishnorm": read_hinglishnorm,
}
