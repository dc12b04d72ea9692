"""Gives a trained model more words or other labels, keeping what it has learned."""

from collections.abc import Iterable
from typing import Any, cast

import torch
from torch import Tensor, nn

from ...modeling.configuration import set_labels
from ...modeling.layers.heads import CrfHead, MlpHead
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.tokenization import UNKNOWN_ID, FeatureTokenizer

# How much less likely, as a logit, a new label starts than the old one that it is copied from.
_NEW_LABEL_HANDICAP = 1.0


def with_words(tokenizer: FeatureTokenizer, words: Iterable[str]) -> Any:
    """A tokenizer that also knows `words`, after the old ones."""
    return tokenizer.from_vocabulary([*tokenizer.convert_ids_to_tokens(list(range(len(tokenizer)))), *words])


def grow_embedding(embedding: nn.Embedding, size: int) -> None:
    """A new word starts from the vector that it had as an unknown one."""
    weight = embedding.weight.detach()
    embedding.weight = nn.Parameter(torch.cat([weight, weight[UNKNOWN_ID].expand(size - len(weight), -1)]))
    embedding.num_embeddings = size


def mix_outputs(layer: nn.Linear, mixture: Tensor, is_new: Tensor) -> None:
    """Make each output a blend (new outputs, old outputs) of the old ones."""
    layer.weight = nn.Parameter(mixture @ layer.weight.detach())
    layer.bias = nn.Parameter(mixture @ layer.bias.detach() - _NEW_LABEL_HANDICAP * is_new)
    layer.out_features = len(mixture)


def add_span_types(model: TaggerPreTrainedModel, span_types: Iterable[str]) -> None:
    """A new tag starts as the mean of the old tags with its prefix or, if there are none, of all the spans' tags."""
    old = model.config.labels
    labels = list(dict.fromkeys([*old, *(f"{prefix}-{name}" for name in span_types for prefix in "BI")]))
    mixture = torch.tensor([[own == label if label in old else own[0] == label[0] for own in old] for label in labels])
    mixture[~mixture.any(1)] = torch.tensor([own != "O" for own in old])
    mixture = mixture / mixture.sum(1, keepdim=True)
    is_new = torch.arange(len(labels)) >= len(old)
    set_labels(model.config, labels)
    model.scheme = model.config.scheme()
    if not isinstance(model.head, CrfHead):
        mix_outputs(cast(MlpHead, model.head).output_layer, mixture, is_new)
        return
    mix_outputs(model.head.emissions, mixture, is_new)
    crf = model.head.crf
    crf.scheme = model.scheme
    crf.transitions = nn.Parameter(mixture @ crf.transitions.detach() @ mixture.T)
    crf.start_scores = nn.Parameter(mixture @ crf.start_scores.detach())
    crf.end_scores = nn.Parameter(mixture @ crf.end_scores.detach())
