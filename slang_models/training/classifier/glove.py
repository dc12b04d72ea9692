"""GloVe (Pennington, Socher and Manning, 2014): vectors whose products fit the logs of co-occurrence counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import TrainingArguments

from ...modeling.text.encoded_texts import Integers
from ..batches import Batches
from ..side_model import train_side_model

WINDOW = 5
_PAIRS_PER_STEP = 16_384
_FULL_WEIGHT_COUNT = 10


class Glove(nn.Module):
    def __init__(self, vocab_size: int, size: int) -> None:
        super().__init__()
        # The last column of each is the bias.
        self.words = nn.Parameter((torch.rand(vocab_size, size + 1) - 0.5) / size)
        self.contexts = nn.Parameter((torch.rand(vocab_size, size + 1) - 0.5) / size)

    def forward(self, pairs: Tensor, counts: Tensor) -> dict[str, Tensor]:
        words, contexts = self.words.index_select(0, pairs[:, 0]), self.contexts.index_select(0, pairs[:, 1])
        fitted = (words[:, :-1] * contexts[:, :-1]).sum(1) + words[:, -1] + contexts[:, -1]
        weights = (counts / _FULL_WEIGHT_COUNT).clamp(max=1) ** 0.75
        return {"loss": (weights * (fitted - counts.log()) ** 2).mean()}


def count_cooccurrences(sentences: Sequence[Sequence[int]], vocab_size: int) -> tuple[Tensor, Tensor]:
    """The pairs (n, 2) within `WINDOW` words of each other, and their counts, in which a pair adds 1 / distance."""
    stream = torch.tensor([word for sentence in sentences for word in (*sentence, *[-1] * WINDOW)])
    pairs = torch.cat(
        [torch.stack([stream[:-distance], stream[distance:]]) for distance in range(1, WINDOW + 1)], dim=1
    )
    weights = torch.cat([torch.full((len(stream) - distance,), 1 / distance) for distance in range(1, WINDOW + 1)])
    real = (pairs >= 0).all(0)
    both_ways = torch.cat([pairs[:, real], pairs[:, real].flip(0)], dim=1)
    counts = torch.sparse_coo_tensor(
        both_ways, weights[real].repeat(2), (vocab_size, vocab_size), check_invariants=True
    ).coalesce()
    return counts.indices().T, counts.values()


class _Steps(Batches):
    """Each row is a whole step's pairs."""

    def __init__(self, pairs: Tensor, counts: Tensor) -> None:
        self.pairs, self.counts, self.steps = pairs, counts, torch.randperm(len(counts)).split(_PAIRS_PER_STEP)
        self.lengths = np.ones(len(self.steps), np.int64)

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        step = self.steps[rows[0]]
        return {"pairs": self.pairs[step].numpy(), "counts": self.counts[step].numpy()}


def train_glove(
    sentences: Sequence[Sequence[int]], vocab_size: int, size: int, *, epochs: int, like: TrainingArguments
) -> Tensor:
    pairs, counts = count_cooccurrences(sentences, vocab_size)
    model = Glove(vocab_size, size)
    settings = {"num_train_epochs": epochs, "per_device_train_batch_size": 1, "learning_rate": 0.02}
    train_side_model(model, _Steps(pairs, counts), like, **settings)
    return (model.words + model.contexts).detach()[:, :-1].cpu()
