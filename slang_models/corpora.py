"""Loads a corpus by name."""

import os
from pathlib import Path
from typing import Any

from datasets import DatasetDict

from .data_builders.builder import CorpusBuilder
from .data_builders.english import EnglishSlang
from .data_builders.hinglish import HinglishAbuse
from .data_builders.japanese import JapaneseSlang
from .modeling.japanese.configuration_elmo import LEVELS
from .modeling.japanese.featurizer import JapaneseFeaturizer
from .modeling.text.bio import SPAN_TYPES, bio_labels
from .spans import Corpus, spans_to_tags

_BUILDERS = {"english": EnglishSlang, "japanese": JapaneseSlang, "hinglish": HinglishAbuse}


def builder_class(language: str) -> type[CorpusBuilder]:
    if language not in _BUILDERS:
        raise ValueError(f"There is no corpus called {language!r}. There are: {', '.join(_BUILDERS)}.")
    return _BUILDERS[language]


def load_corpus(
    language: str,
    config: str | None = None,
    *,
    level: str | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
) -> DatasetDict:
    """Build a corpus, or read it from the `datasets` cache, as `train`, `validation` and `test` splits.

    Args:
        language: "english", "japanese" or "hinglish".
        config: By default "social", or "pooled" for Hinglish.
        level: For Japanese, "word" or "character" adds the columns `tokens` and `tags` at that level.
        data_dir: A folder that holds the sources' files, to be read instead of downloading them.
        cache_dir: Replaces the `datasets` cache.
    """
    builder = builder_class(language)
    if level is not None and (language != "japanese" or level not in LEVELS):
        raise ValueError(f"level is for the Japanese corpus, and must be one of {LEVELS}.")
    corpus = builder(
        config_name=config or builder.DEFAULT_CONFIG_NAME,
        data_dir=data_dir and str(Path(data_dir).expanduser().resolve()),
        cache_dir=cache_dir and os.fspath(cache_dir),
    ).load()
    if level is None:
        return corpus
    return corpus.map(_japanese_tags, batched=True, fn_kwargs={"level": level}, load_from_cache_file=False)


def load_rows(language: str, config: str, data_dir: str | None) -> Corpus:
    return {split: rows.to_list() for split, rows in load_corpus(language, config, data_dir=data_dir).items()}


def _japanese_tags(rows: dict[str, list[Any]], level: str) -> dict[str, list[list[str]]]:
    featurizer, labels = JapaneseFeaturizer(), bio_labels(SPAN_TYPES)
    label2id = {label: index for index, label in enumerate(labels)}
    offsets = featurizer.word_offsets(rows["text"]) if level == "word" else featurizer.token_offsets(rows["text"])
    columns: dict[str, list[list[str]]] = {"tokens": [], "tags": []}
    for text, spans, units in zip(rows["text"], rows["spans"], offsets, strict=True):
        columns["tokens"].append([text[start:end] for start, end in units[1:-1]])
        columns["tags"].append([labels[tag] for tag in spans_to_tags(spans, units, label2id)[1:-1]])
    return columns
