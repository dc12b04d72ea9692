"""Finds a checkpoint, and says what is wrong with one that can't be used."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError, safe_open

PRETRAINED = Path(__file__).with_name("pretrained")
ENGLISH_TAGGER = "slang-bilstm-crf"
JAPANESE_TAGGER = "slang-ja-elmo-crf"
CLASSIFIER = "hinglish-abuse-lstm"
TAGGING, CLASSIFICATION = "token-classification", "text-classification"
WEIGHTS_FILE, TOKENIZER_FILES = "model.safetensors", ("tokenizer.json", "tokenizer_config.json")
# A few old encoders, such as roberta-base, go by a name with no owner.
_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+|[\w-]*bert[\w-]*-(?:base|large)[\w-]*")


def bundled_names() -> list[str]:
    return sorted(config.parent.name for config in PRETRAINED.glob("*/config.json"))


def checkpoint(name: str) -> str:
    """The folder of a bundled checkpoint, for `from_pretrained` or the stock `pipeline`."""
    if name not in bundled_names():
        raise ValueError(f"No bundled checkpoint is called {name!r}. There are: {', '.join(bundled_names())}.")
    return str(PRETRAINED / name)


def refuse_missing_folder(name: str) -> None:
    """A misspelt folder must not go to the Hub as an id."""
    path = Path(name).expanduser()
    if not path.exists() and len(path.parts) > 1 and path.parent.is_dir():
        raise ValueError(f"No such folder: {name}")


def resolve(model: str | os.PathLike[str]) -> str:
    """Turn a bundled name, a folder or a Hub id into what `from_pretrained` takes."""
    name = os.fspath(model)
    if isinstance(model, str) and name in bundled_names():
        return checkpoint(name)
    folder = Path(name).expanduser()
    if (folder / "config.json").is_file():
        return str(folder)
    refuse_missing_folder(name)
    if isinstance(model, str) and not folder.exists() and _HUB_ID.fullmatch(name):
        return name
    raise ValueError(
        f"{name!r} is not a bundled model ({', '.join(bundled_names())}), a folder with a config.json, "
        "or a Hub id such as user/model."
    )


def check_task(model: object, model_type: object, own: str | None, wanted: str | None) -> str:
    if own is None or wanted not in (None, own):
        raise ValueError(f"{model} is a {model_type} model, not one of ours for {wanted or 'tagging or moderation'}.")
    return own


def refuse_damaged_files(folder: Path) -> None:
    if damaged := next(filter(_is_damaged, sorted(folder.glob("*"))), None):
        raise ValueError(f"{damaged} is cut off or damaged, or is a Git LFS pointer. Get it again.")


@contextmanager
def naming_the_damage(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the errors of safetensors, ONNX Runtime and transformers have no common base
        refuse_damaged_files(Path(path))
        if Path(path).is_dir() and not Path(path, "tokenizer.json").exists():
            raise ValueError(f"{Path(path, 'tokenizer.json')} is missing, and loading failed: {error}") from error
        if isinstance(error, OSError | ValueError):
            raise
        raise ValueError(f"{path} can't be loaded: {error}") from error


def _is_damaged(file: Path) -> bool:
    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        elif file.suffix == ".safetensors":
            safe_open(file, "np")
    except (ValueError, SafetensorError):
        return True
    return False
