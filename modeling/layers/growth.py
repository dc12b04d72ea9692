"""Gives a trained layer more words or other outputs, keeping what it has learned."""

import torch
from torch import Tensor, nn

# How much less likely, as a logit, a new label starts than the old ones that it is copied from.
_NEW_LABEL_HANDICAP = 1.0


def grow_embedding(embedding: nn.Embedding, size: int, *, like: int) -> None:
    """Each new row starts as the row `like`."""
    weight = embedding.weight.detach()
    embedding.weight = nn.Parameter(
        torch.cat([weight, weight[like].expand(size - len(weight), -1)]), embedding.weight.requires_grad
    )
    embedding.num_embeddings = size


def mix_outputs(layer: nn.Linear, mixture: Tensor, is_new: Tensor) -> None:
    """Make each output a blend (new outputs, old outputs) of the old ones."""
    layer.weight = nn.Parameter(mixture @ layer.weight.detach())
    layer.bias = nn.Parameter(mixture @ layer.bias.detach() - _NEW_LABEL_HANDICAP * is_new)
    layer.out_features = len(mixture)
