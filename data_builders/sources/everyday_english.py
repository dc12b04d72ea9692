"""English that is mostly free of slang: Tatoeba's sentences, and the many genres of MASC."""

from collections.abc import Iterator
from zipfile import ZipFile

from ..files import SourceFiles
from .wsj import untokenize


def read_tatoeba(files: SourceFiles) -> Iterator[str]:
    with ZipFile(files.path("tatoeba-en", ".zip")) as archive:
        yield from (line.partition("\t")[0] for line in archive.read("fra-eng/fra.txt").decode().splitlines())


def read_masc(files: SourceFiles) -> Iterator[str]:
    """Its Wall Street Journal articles are left out, since we measure on that paper's sentences."""
    with ZipFile(files.path("nltk-data", "masc_tagged.zip")) as archive:
        for name in sorted(archive.namelist()):
            if name.count("/") == 2 and name.endswith(".txt") and "wsj" not in name.lower():
                for line in archive.read(name).decode(errors="replace").splitlines():
                    yield untokenize([token.rpartition("_")[0] for token in line.split()])
