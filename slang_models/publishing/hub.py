"""The one place that uploads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import starmap
from pathlib import Path
from urllib.parse import quote

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoUrl, get_token
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id

_ADVICE = {
    401: "The Hub did not accept the token. Run `hf auth login`, or set HF_TOKEN.",
    403: "The token may not write to {repo}. Check the name before the slash, and use a token with write access.",
}


@dataclass(frozen=True)
class Destination:
    """
    Args:
        private: A new repository is then private, and one that is public is refused.
        branch: By default, `main`.
    """

    repo_id: str
    private: bool = True
    branch: str | None = None
    token: str | None = field(default=None, repr=False)

    def check(self, repo_type: str = "model") -> RepoUrl:
        """Find a bad name, a bad token or a public repository before the work starts. A missing one is made."""
        validate_repo_id(self.repo_id)
        if not (self.token or get_token()):
            raise ValueError("Publishing needs a Hugging Face token. Run `hf auth login`, or set HF_TOKEN.")
        api = HfApi(token=self.token)
        with self._explaining():
            url = api.create_repo(self.repo_id, private=self.private, repo_type=repo_type, exist_ok=True)
            # `create_repo` leaves a repository that exists as it is.
            if self.private and not api.repo_info(url.repo_id, repo_type=repo_type).private:
                raise ValueError(f"{url.repo_id} is public. To publish there for anyone to read, give --public.")
        return url

    def upload(self, folder: Path, repo_type: str, replaced: Sequence[str] = ()) -> str:
        """Make every file of `folder` one commit, which lands whole or not at all, and give the address.

        Args:
            replaced: Patterns of the repository's files that the commit removes, unless `folder` has them.
        """
        url, api = self.check(repo_type), HfApi(token=self.token)
        files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
        with self._explaining():
            if self.branch not in (None, "main"):
                api.create_branch(url.repo_id, branch=self.branch, repo_type=repo_type, exist_ok=True)
            others = set(api.list_repo_files(url.repo_id, repo_type=repo_type, revision=self.branch)) - files.keys()
            stale = [name for name in sorted(others) if any(fnmatchcase(name, pattern) for pattern in replaced)]
            api.create_commit(
                url.repo_id,
                [*map(CommitOperationDelete, stale), *starmap(CommitOperationAdd, files.items())],
                repo_type=repo_type,
                revision=self.branch,
                commit_message="Upload with slang-models",
            )
        return str(url) if self.branch is None else f"{url}/tree/{quote(self.branch, safe='')}"

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except HfHubHTTPError as error:
            advice = _ADVICE.get(error.response.status_code)
            raise OSError(
                advice.format(repo=self.repo_id) if advice else f"The Hub refused the upload: {error}"
            ) from error
        except ValueError:
            raise
        except Exception as error:  # the HTTP client's errors have no common base
            raise OSError(
                f"The connection to the Hub, for {self.repo_id}, failed or was cut off ({error}). A commit lands whole "
                "or not at all, so it is safe to run `slang-models push` again."
            ) from error
