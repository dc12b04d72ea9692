"""Wall Street Journal sentences, from NLTK's samples of the Penn Treebank and CoNLL-2000."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from ..files import SourceFiles

_LEAF = re.compile(r"\((?!-NONE-)\S+ ([^\s()]+)\)")
_SYMBOLS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "(", "-RCB-": ")"}
_SPACE_TO_DROP = re.compile(r" (?=[,.;:?!%)](?: |$)|''|n't\b|'(?:s|m|d|re|ve|ll)?(?: |$))|(?<=[$(`]) ")


def read_wsj(files: SourceFiles) -> list[str]:
    """The distinct sentences, with the treebank's tokens put back together as running text."""
    return list(dict.fromkeys(untokenize(tokens) for tokens in _tokenized(files) if tokens))


def _tokenized(files: SourceFiles) -> Iterator[list[str]]:
    with ZipFile(files.path("nltk-data", "treebank.zip")) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".mrg")):
            yield from map(_LEAF.findall, re.split(r"^\(", archive.read(name).decode(), flags=re.MULTILINE))
    with ZipFile(files.path("nltk-data", "conll2000.zip")) as archive:
        for name in ("conll2000/train.txt", "conll2000/test.txt"):
            for block in archive.read(name).decode().split("\n\n"):
                yield [line.split()[0] for line in block.splitlines() if line]


def untokenize(tokens: list[str]) -> str:
    text = " ".join(_SYMBOLS.get(token, token.replace("\\", "")) for token in tokens)
    return _SPACE_TO_DROP.sub("", text).replace("``", '"').replace("''", '"').replace("`", "'")
