"""The classifier of Kapoor et al.: embeddings, one LSTM and three dense layers."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding
from transformers.utils import ModelOutput

from ..base import TextPreTrainedModel, real_tokens
from ..layers.dropout import Dropout
from ..layers.subwords import SubwordEmbedding
from ..layers.tensors import Tensors, as_array, as_tensors, with_padding
from ..outputs import with_hidden_states
from ..text.encoded_texts import EncodedTexts
from ..text.featurizer import UNKNOWN_ID
from ..tokenization import FeatureTokenizer
from .configuration_lstm import HinglishLstmConfig
from .featurizer import HinglishFeaturizer, least_benign


@dataclass
class ClassifierOutput(ModelOutput):
    """`logits` are (batch, labels), and `last_hidden_state` is (batch, time, lstm_size)."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    last_hidden_state: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None


class HinglishLstmForSequenceClassification(TextPreTrainedModel):
    config: HinglishLstmConfig
    featurizer_class = HinglishFeaturizer
    fine_tuning_settings: ClassVar = {"num_train_epochs": 4, "learning_rate": 2e-3}

    def __init__(self, config: HinglishLstmConfig) -> None:
        super().__init__(config)
        self.words = nn.Embedding(config.vocab_size, config.embedding_size)
        self.subwords = None
        if config.num_subwords:
            self.subwords = SubwordEmbedding(num_buckets=config.num_subwords, size=config.embedding_size)
        self.embedding_dropout = Dropout(config.embedding_dropout)
        self.lstm = nn.LSTM(config.embedding_size, config.lstm_size, batch_first=True)
        self.lstm_dropout = Dropout(config.lstm_dropout)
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

    @with_hidden_states
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        char_ids: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> ClassifierOutput:
        mask = real_tokens(input_ids, attention_mask)
        inputs = {"input_ids": input_ids} | ({} if self.subwords is None else {"char_ids": char_ids})
        windows, of_batches, states = self.run_batch(inputs, mask)
        of_windows = torch.cat(tuple(of_batches))
        logits = of_windows[torch.from_numpy(least_benign(windows, as_array(of_windows)))]
        return ClassifierOutput(
            loss=None if labels is None else cross_entropy(logits.float(), labels),
            logits=logits,
            last_hidden_state=with_padding(windows.join(states), mask),
        )

    def run_network(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        embeddings = self.embedding_dropout(self._embed(inputs))
        # Padding on the right can't reach a one-way LSTM's states.
        states, _ = self.lstm(embeddings)
        hidden = self.lstm_dropout(self._pool(embeddings, states, inputs["mask"]))
        *hidden_layers, output_layer = self.dense
        for layer in hidden_layers:
            hidden = layer(hidden).relu()
        return output_layer(hidden), states

    def token_embeddings(self) -> list[str]:
        return ["words"]

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor:
        """Each form's own vector, with those of its n-grams added."""
        forms = EncodedTexts(tokenizer.featurizer.describe_forms(tokenizer.tokens()), np.array([len(tokenizer)]))
        inputs = self.featurizer_class.look_up(forms.padded(forms.starts, forms.lengths), {}, self.config)
        return self._embed(as_tensors(inputs, self.words.weight))[0]

    def _embed(self, inputs: Tensors) -> Tensor:
        ids = inputs["input_ids"]
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.config.word_dropout, UNKNOWN_ID)
        if self.subwords is None:
            return self.words(ids)
        of_spellings = self.subwords(inputs["ngrams"], inputs["ngram_weights"])
        return self.words(ids) + embedding(inputs["spelling_ids"], of_spellings)

    def _pool(self, embeddings: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.long().sum(1, keepdim=True).clamp(min=1)
        if self.config.pooling == "last":
            return states.gather(1, (lengths - 1)[..., None].expand(-1, 1, self.config.lstm_size))[:, 0]
        real = mask.to(embeddings.dtype)
        # An LSTM's outputs lie between -1 and 1.
        largest = (states - 2 * (1 - real)[..., None]).amax(1)
        mean = ((real / lengths.to(real.dtype))[:, None] @ embeddings)[:, 0]
        return torch.cat([largest, mean], dim=-1)
