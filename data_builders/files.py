"""Finds the pinned files of third-party sources, by download or in a folder, and checks them."""

import csv
import hashlib
import os
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote

from aiohttp import ClientTimeout
from datasets import DownloadConfig, DownloadManager

MANIFEST = Path(__file__).with_name("manifest.tsv")
FILE_URL = "https://raw.githubusercontent.com/{repo}/{commit}/{path}"
ARCHIVE_URL = "https://github.com/{repo}/archive/{commit}.tar.gz"
WITHOUT_DOWNLOAD = {
    "opensub-slang": "https://github.com/amazon-science/slang-llm-benchmark, whose script rebuilds the data"
}
# Only distillation reads it, so the corpus that shares its source does not wait for it.
_IN_NO_CORPUS = "masc_tagged.zip"
_SILENT_SECONDS = 120


class SourceFileError(OSError):
    """A source's file is missing, or is not the pinned one."""


@dataclass(frozen=True)
class PinnedFile:
    """A row of the manifest. A `path` with a `*` stands for those members of the repository's archive."""

    source: str
    repo: str
    commit: str
    path: str
    sha256: str

    @property
    def is_archive(self) -> bool:
        return "*" in self.path

    @property
    def local_name(self) -> str:
        return f"{self.source}/{'archive.tar.gz' if self.is_archive else self.path}"

    @property
    def origin(self) -> str:
        return WITHOUT_DOWNLOAD.get(self.source) or (ARCHIVE_URL if self.is_archive else FILE_URL).format(
            **vars(self) | {"path": quote(self.path)}
        )

    def members(self, archive: Path) -> Iterator[bytes]:
        with tarfile.open(archive, "r|gz") as stream:
            for member in stream:
                if fnmatchcase(member.name.partition("/")[2], self.path) and (content := stream.extractfile(member)):
                    yield content.read()

    def matches(self, file: Path) -> bool:
        if not self.is_archive:
            return hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256
        # GitHub doesn't promise that an archive's bytes stay the same, so the checksum is of its members.
        try:
            digests = sorted(hashlib.sha256(content).digest() for content in self.members(file))
        except (tarfile.TarError, EOFError, zlib.error):
            return False
        return hashlib.sha256(b"".join(digests)).hexdigest() == self.sha256


class SourceFiles:
    """Reads `<data_dir>/<source>/<path>`, where `data_dir` may also be the parent of a folder `sources`.

    Without `data_dir`, it downloads each file once, into the `datasets` cache.
    """

    def __init__(self, data_dir: str | os.PathLike[str] | None = None, cache_dir: str | None = None) -> None:
        self.root = None if data_dir is None else Path(data_dir).expanduser()
        if self.root is not None and (self.root / "sources").is_dir():
            self.root /= "sources"
        # By default, a download is cut after five minutes in all, though it is still coming.
        timeout = ClientTimeout(total=None, sock_connect=_SILENT_SECONDS, sock_read=_SILENT_SECONDS)
        self._downloads = DownloadManager(
            download_config=DownloadConfig(
                cache_dir=cache_dir and str(Path(cache_dir, "downloads")),
                use_etag=False,
                storage_options={"client_kwargs": {"timeout": timeout}},
            )
        )
        with MANIFEST.open(encoding="utf-8") as rows:
            self._manifest = [PinnedFile(**row) for row in csv.DictReader(rows, delimiter="\t")]
        self._checked: dict[PinnedFile, Path] = {}

    def check(self, source: str) -> None:
        for pinned in self._pinned(source, "*"):
            if not pinned.path.endswith(_IN_NO_CORPUS):
                self._locate(pinned)

    def paths(self, source: str, pattern: str = "*") -> list[Path]:
        """The source's plain files whose path matches `pattern`, in the manifest's order."""
        return [self._locate(pinned) for pinned in self._pinned(source, pattern) if not pinned.is_archive]

    def path(self, source: str, name: str) -> Path:
        (path,) = self.paths(source, f"*{name}")
        return path

    def archive_members(self, source: str) -> Iterator[bytes]:
        (pinned,) = (pinned for pinned in self._pinned(source, "*") if pinned.is_archive)
        return pinned.members(self._locate(pinned))

    def _pinned(self, source: str, pattern: str) -> list[PinnedFile]:
        return [pinned for pinned in self._manifest if pinned.source == source and fnmatchcase(pinned.path, pattern)]

    def _locate(self, pinned: PinnedFile) -> Path:
        if pinned not in self._checked:
            path = self._download(pinned) if self.root is None else self.root / pinned.local_name
            if not path.is_file():
                raise SourceFileError(f"{path} is missing. Get it from {pinned.origin}")
            if not pinned.matches(path):
                if self.root is None:
                    path.unlink()  # or the next attempt would read it from the cache
                name = f"The download of {pinned.local_name}" if self.root is None else path
                raise SourceFileError(f"{name} is altered: its checksum differs. Get it again from {pinned.origin}")
            self._checked[pinned] = path
        return self._checked[pinned]

    def _download(self, pinned: PinnedFile) -> Path:
        advice = f"Get it from {pinned.origin}, save it as <data_dir>/{pinned.local_name}, and pass data_dir."
        if pinned.source in WITHOUT_DOWNLOAD:
            raise SourceFileError(f"{pinned.local_name} has no download. {advice}")
        try:
            return Path(self._downloads.download(pinned.origin))
        except Exception as error:  # the HTTP client's errors have no common base
            cause = error.__cause__ or error
            raise SourceFileError(
                f"Could not download {pinned.local_name} ({type(cause).__name__}: {cause}). {advice}"
            ) from error
