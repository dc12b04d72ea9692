"""The classifier of Kapoor et al.: embeddings, one LSTM and three dense layers."""

from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers.utils import ModelOutput, can_return_tuple

from ..base import TabledPreTrainedModel
from ..layers.subwords import SubwordEmbedding
from ..layers.windows import Windows, fits_one_window
from ..tokenization import PAD_ID, UNKNOWN_ID
from .configuration_lstm import HinglishLstmConfig


@dataclass
class ClassifierOutput(ModelOutput):
    """`logits` are (batch, labels), and `last_hidden_state` is (batch, time, lstm_size)."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    last_hidden_state: Tensor | None = None


class HinglishLstmForSequenceClassification(TabledPreTrainedModel):
    config: HinglishLstmConfig

    def __init__(self, config: HinglishLstmConfig) -> None:
        super().__init__(config)
        self.words = nn.Embedding(config.vocab_size, config.embedding_size)
        self.subwords = None
        if config.num_subwords:
            self.subwords = SubwordEmbedding(num_buckets=config.num_subwords, size=config.embedding_size)
        self.embedding_dropout = nn.Dropout(config.embedding_dropout)
        self.lstm = nn.LSTM(config.embedding_size, config.lstm_size, batch_first=True)
        self.lstm_dropout = nn.Dropout(config.lstm_dropout)
        pooled_size = config.lstm_size + (config.embedding_size if config.pooling == "max" else 0)
        sizes = [pooled_size, *config.dense_sizes, config.num_labels]
        self.dense = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.post_init()

    def replace_last_layers(self, size: int, *, freeze: bool) -> None:
        """For transfer: new last two layers, with `size` units between them, and if asked a frozen rest."""
        if freeze:
            self.requires_grad_(False)
        self.config.dense_sizes = [*self.config.dense_sizes[:-1], size]
        self.dense[-2] = nn.Linear(cast(nn.Linear, self.dense[-2]).in_features, size, device=self.device)
        self.dense[-1] = nn.Linear(size, self.config.num_labels, device=self.device)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        char_ids: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> ClassifierOutput:
        mask = input_ids != PAD_ID if attention_mask is None else attention_mask.bool()
        size = self.config.window_size
        # Padding on the right can't reach a one-way LSTM's states, so most batches are read as they are.
        if fits_one_window(mask, size):
            logits, states = self._classify(input_ids, char_ids, mask)
        else:
            windows = Windows(mask, size=size, margin=size // 8)
            logits, states = self._classify(
                windows.cut(input_ids), None if char_ids is None else windows.cut(char_ids), windows.mask
            )
            logits, states = _least_benign(logits, windows.rows), windows.join(states)
        loss = None if labels is None else cross_entropy(logits.float(), labels)
        return ClassifierOutput(loss=loss, logits=logits, last_hidden_state=states)

    def _classify(self, input_ids: Tensor, char_ids: Tensor | None, mask: Tensor) -> tuple[Tensor, Tensor]:
        embeddings = self.embedding_dropout(self.embed(input_ids, char_ids))
        states, _ = self.lstm(embeddings)
        hidden = self.lstm_dropout(self._pool(embeddings, states, mask))
        *hidden_layers, output_layer = self.dense
        for layer in hidden_layers:
            hidden = layer(hidden).relu()
        return output_layer(hidden), states

    def embed(self, input_ids: Tensor, char_ids: Tensor | None) -> Tensor:
        if self.training:
            hidden = torch.rand(input_ids.shape, device=input_ids.device) < self.config.word_dropout
            input_ids = input_ids.masked_fill(hidden, UNKNOWN_ID)
        if self.subwords is None:
            return self.words(input_ids)
        if char_ids is None:
            raise ValueError("The model needs all of its tokenizer's outputs, and lacks char_ids.")
        return self.words(input_ids).add_(self.subwords(char_ids))

    def _pool(self, embeddings: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(1, keepdim=True)
        if self.config.pooling == "last":
            return states[torch.arange(len(states), device=states.device), lengths[:, 0] - 1]
        # An LSTM's outputs lie between -1 and 1.
        largest = (states - 2 * ~mask[..., None]).amax(1)
        mean = ((mask / lengths.clamp(min=1)).to(embeddings.dtype)[:, None] @ embeddings).squeeze(1)
        return torch.cat([largest, mean], dim=-1)


def _least_benign(logits: Tensor, rows: Tensor) -> Tensor:
    """For each row, the logits of its window that is least likely to have the first label."""
    by_risk = logits.detach().float().log_softmax(-1)[:, 0].argsort()
    by_row = by_risk[rows[by_risk].argsort(stable=True)]
    counts = rows.bincount()
    return logits[by_row[counts.cumsum(0) - counts]]
