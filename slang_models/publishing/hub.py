"""The one place that uploads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token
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
        private: For a new repository. One that exists stays as it is.
    """

    repo_id: str
    private: bool = True
    token: str | None = field(default=None, repr=False)

    def check(self) -> None:
        """Find a bad name or a missing token before the work starts."""
        validate_repo_id(self.repo_id)
        if not (self.token or get_token()):
            raise ValueError("Publishing needs a Hugging Face token. Run `hf auth login`, or set HF_TOKEN.")

    def upload(self, folder: Path, repo_type: str) -> str:
        """Make every file of `folder` one commit, which lands whole or not at all, and give the address."""
        self.check()
        api = HfApi(token=self.token)
        files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
        with self._explaining():
            url = api.create_repo(self.repo_id, private=self.private, repo_type=repo_type, exist_ok=True)
            operations = [CommitOperationAdd(name, path) for name, path in files.items()]
            api.create_commit(url.repo_id, operations, repo_type=repo_type, commit_message="Upload with slang-models")
        return str(url)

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
                f"The upload to {self.repo_id} was cut off ({error}). A commit lands whole or not at all, so it is "
                "safe to run `slang-models push` again."
            ) from error
