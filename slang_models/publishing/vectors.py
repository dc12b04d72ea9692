"""A model's word vectors in word2vec's text format."""

import os
from typing import Any, TextIO

import torch
from transformers import AutoModel

from ..checkpoints import resolve
from ..inference.pretrained import load_model, load_tokenizer
from ..modeling.english.modeling_bilstm import SlangBiLstmPreTrainedModel
from ..modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification
from ..modeling.japanese.joint_embeddings import JointEmbeddings
from ..modeling.tokenization import SPECIAL_TOKENS


@torch.no_grad()
def write_vectors(model_name: str | os.PathLike[str], file: TextIO) -> None:
    """English words, Hinglish forms with their n-grams added, or Japanese characters: its words are kept as hashes."""
    model, tokenizer = load_model(AutoModel, path := resolve(model_name)), load_tokenizer(path)
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    vectors = next((part.characters.weight for part in model.modules() if isinstance(part, JointEmbeddings)), None)
    if isinstance(model, HinglishLstmForSequenceClassification):
        vectors = model.embed(**{name: torch.from_numpy(ids) for name, ids in tokenizer.describe_forms(tokens).items()})
    elif isinstance(model, SlangBiLstmPreTrainedModel):
        embeddings: Any = model.get_submodule("encoder.features.embeddings")
        vectors = next((embeddings[name].weight for name in ("word_vectors", "unigram") if name in embeddings), None)
    if vectors is None:
        raise ValueError(f"{model_name} has no word vectors of its own.")
    # The format has no way to write a token that holds a space.
    rows = [row for row in zip(tokens, vectors.tolist(), strict=False) if row[0].split() == [row[0]]][
        len(SPECIAL_TOKENS) :
    ]
    print(len(rows), vectors.shape[1], file=file)
    for token, vector in rows:
        print(token, *(f"{value:.5g}" for value in vector), file=file)
