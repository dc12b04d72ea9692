"""A model's word vectors in word2vec's text format."""

import os
from typing import TextIO

import torch
from transformers import AutoModel

from ..checkpoints import resolve
from ..inference.pretrained import load_model, load_tokenizer
from ..modeling.base import TabledPreTrainedModel
from ..modeling.text.featurizer import SPECIAL_TOKENS


@torch.no_grad()
def write_vectors(model_name: str | os.PathLike[str], file: TextIO) -> None:
    """English words, Hinglish forms with their n-grams added, or Japanese characters: its words are kept as hashes."""
    model, tokenizer = load_model(AutoModel, path := resolve(model_name)), load_tokenizer(path)
    vectors = model.word_vectors(tokenizer) if isinstance(model, TabledPreTrainedModel) else None
    if vectors is None:
        raise ValueError(f"{model_name} has no word vectors of its own.")
    # The format has no way to write a token that holds a space.
    rows = [row for row in zip(tokenizer.tokens(), vectors.tolist(), strict=False) if row[0].split() == [row[0]]]
    rows = rows[len(SPECIAL_TOKENS) :]
    print(len(rows), vectors.shape[1], file=file)
    for token, vector in rows:
        print(token, *(f"{value:.5g}" for value in vector), file=file)
