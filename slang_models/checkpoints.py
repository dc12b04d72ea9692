"""The checkpoints that ship in the package."""

import os
import re
from pathlib import Path

PRETRAINED = Path(__file__).with_name("pretrained")
ENGLISH_TAGGER = "slang-bilstm-crf"
JAPANESE_TAGGER = "slang-ja-elmo-crf"
CLASSIFIER = "hinglish-abuse-lstm"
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
