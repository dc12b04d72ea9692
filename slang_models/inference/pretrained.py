"""Opens the parts of a checkpoint, and names the file if one is damaged."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig


def load_config(path: str, **options: Any) -> PreTrainedConfig:
    with _naming_the_damage(path):
        return AutoConfig.from_pretrained(path, trust_remote_code=False, **options)


def load_model(auto_class: Any, path: str, *, new_head: bool = False, **options: Any) -> Any:
    """Weights that the checkpoint lacks would be random, so only a model that gets a `new_head` may lack any."""
    with _naming_the_damage(path):
        model, report = auto_class.from_pretrained(path, output_loading_info=True, **options)
    if report["missing_keys"] and not new_head:
        raise ValueError(f"The model.safetensors of {path} lacks weights, such as {min(report['missing_keys'])}.")
    return model


def load_tokenizer(path: str, **options: Any) -> Any:
    with _naming_the_damage(path):
        tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=False, **options)
    # Given no files, transformers makes a tokenizer that knows only its special tokens.
    if not tokenizer.init_kwargs.get("split_special_tokens") and len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError(f"{path} has no tokenizer.json.")
    return tokenizer


def refuse_damaged_files(folder: Path) -> None:
    if damaged := next(filter(_is_damaged, sorted(folder.glob("*"))), None):
        raise ValueError(f"{damaged} is cut off or damaged, or is a Git LFS pointer. Get it again.")


@contextmanager
def _naming_the_damage(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the errors of safetensors, tokenizers and transformers have no common base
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
