"""Trains character and word vectors with gensim, and reads them back."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..inference.batching import chunks
from ..modeling.japanese.featurizer import JapaneseFeaturizer
from ..modeling.text.featurizer import SPECIAL_TOKENS

logger = logging.getLogger(__name__)
UNITS = ("characters", "words")


def gensim_word2vec(**settings: Any) -> Any:
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise ValueError("word2vec needs gensim: pip install gensim, or the project's research extra.") from error
    try:
        return Word2Vec(**settings)
    except (TypeError, RuntimeError) as error:
        raise ValueError(f"word2vec has wrong settings, or too little text for its min_count: {error}") from error


def train_word2vec(texts: Iterable[str], settings: Mapping[str, Mapping[str, Any]], folder: Path) -> None:
    """Write `characters.txt` and `words.txt` in word2vec's text format.

    Args:
        settings: For each of `UNITS`, the arguments of gensim's `Word2Vec`.
    """
    featurizer = JapaneseFeaturizer()
    with TemporaryDirectory() as scratch:
        corpus = {unit: Path(scratch, unit) for unit in UNITS}
        with (
            corpus["words"].open("w", encoding="utf-8") as by_word,
            corpus["characters"].open("w", encoding="utf-8") as by_character,
        ):
            for words in (words for chunk in chunks(texts) for words in featurizer.split_words(chunk)):
                print(" ".join(words), file=by_word)
                print(" ".join("".join(words)), file=by_character)
        folder.mkdir(parents=True, exist_ok=True)
        for unit in UNITS:
            logger.info("Training the vectors of %s", unit)
            gensim_word2vec(corpus_file=str(corpus[unit]), **settings[unit]).wv.save_word2vec_format(
                folder / f"{unit}.txt"
            )


def read_vectors(path: Path) -> tuple[list[str], Tensor]:
    """The special tokens and those of a word2vec text file, with vectors of mean 0 and equal length.

    The special tokens' vectors are random, but for the padding's.
    """
    with path.open(encoding="utf-8") as lines:
        next(lines, None)
        rows = [line.rstrip().partition(" ") for line in lines]
    vectors = torch.from_numpy(np.loadtxt([numbers for _, _, numbers in rows], dtype=np.float32, ndmin=2))
    special = torch.randn(len(SPECIAL_TOKENS), vectors.shape[1], generator=torch.Generator().manual_seed(0))
    special[0] = 0
    unit_vectors = torch.nn.functional.normalize(torch.cat([special, vectors - vectors.mean(0)]), dim=1)
    return [*SPECIAL_TOKENS, *(token for token, _, _ in rows)], unit_vectors * vectors.shape[1] ** 0.5 / 2
