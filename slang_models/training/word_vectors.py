"""Word vectors made from a pretrained transformer's input embeddings."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

_SPREAD = 0.3


@torch.no_grad()
def reduce_input_embeddings(model_name: str, words: Sequence[str], size: int) -> Tensor:
    """(words, size): the mean of each word's subword vectors, on its leading principal components."""
    embeddings = AutoModel.from_pretrained(model_name).get_input_embeddings().weight.float()
    pieces = AutoTokenizer.from_pretrained(model_name)([f" {word}" for word in words], add_special_tokens=False)
    vectors = torch.stack([embeddings[ids].sum(0) / max(len(ids), 1) for ids in pieces["input_ids"]])
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0), dim=1)
    components = torch.linalg.svd(vectors, full_matrices=False).Vh[:size]
    return standardise(vectors @ components.T)


def standardise(vectors: Tensor) -> Tensor:
    return vectors * _SPREAD / vectors.std()
