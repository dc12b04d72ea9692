"""The module in each checkpoint through which `trust_remote_code=True` can stand for importing this package."""

import os
from pathlib import Path

_MODULE = "slang_models_auto"


def remote_name(own_class: type) -> str:
    return f"{_MODULE}.{own_class.__name__}"


def write_remote_module(folder: str | os.PathLike[str]) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, f"{_MODULE}.py").write_text("from slang_models.auto import *\n")
