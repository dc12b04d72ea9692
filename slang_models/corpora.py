"""Loads a corpus by name."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from datasets import DatasetDict


def load_corpus(
    language: str,
    config: str | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
) -> "DatasetDict":
    """Build a corpus, or read it from the `datasets` cache, as `train`, `validation` and `test` splits.

    Args:
        language: "english".
        config: "social" (the default), "paper" or "opensub".
        data_dir: A folder that holds the sources' files, to be read instead of downloading them.
        cache_dir: Replaces the `datasets` cache.
    """
    # Imported here because tagging doesn't need `datasets`, which is slow to import.
    from .data_builders.english import EnglishSlang

    builders = {"english": EnglishSlang}
    if language not in builders:
        raise ValueError(f"There is no corpus called {language!r}. There are: {', '.join(builders)}.")
    return builders[language](
        config_name=config or builders[language].DEFAULT_CONFIG_NAME,
        data_dir=data_dir and str(Path(data_dir).expanduser().resolve()),
        cache_dir=cache_dir and os.fspath(cache_dir),
    ).load()
