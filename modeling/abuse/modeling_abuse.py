"""A BiLSTM that scores each word for each type of harm. A post scores as its worst word."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad
from transformers.utils import ModelOutput

from ..base import TextPreTrainedModel, real_tokens
from ..layers.bilstm import MaskedBiLstm
from ..layers.dropout import Dropout
from ..layers.subwords import SubwordEmbedding
from ..layers.tables import stored_terms
from ..layers.tensors import Tensors, as_array, as_tensors, with_padding
from ..outputs import with_hidden_states
from ..text.decoding import LOWEST_LOGIT, as_logits
from ..text.encoded_texts import EncodedTexts
from ..tokenization import FeatureTokenizer
from .configuration_abuse import AbuseSpanConfig
from .featurizer import NUM_TERM_IDS, AbuseFeaturizer
from .harm import THRESHOLD, HarmScheme
from .second_look import with_second_looks

# Of a post's loss, beside a word's.
_POST_WEIGHT = 2


@dataclass
class AbuseOutput(ModelOutput):
    """
    Args:
        logits: (batch, labels). Their softmax is the post's `scores`, and their argmax its label.
        word_logits: (batch, time, 1 + types), for no harm and then each of the config's `span_types`.
        last_hidden_state: (batch, time, 2 * lstm_size).
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    word_logits: Tensor | None = None
    last_hidden_state: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None


class AbuseSpansForSequenceClassification(TextPreTrainedModel):
    config: AbuseSpanConfig
    featurizer_class = AbuseFeaturizer
    fine_tuning_settings: ClassVar = {"num_train_epochs": 4, "learning_rate": 1e-2}

    def __init__(self, config: AbuseSpanConfig) -> None:
        super().__init__(config)
        config.follow_labels()
        size = config.embedding_size
        self.words, self.sounds = nn.Embedding(config.vocab_size, size), nn.Embedding(config.vocab_size, size)
        self.subwords = SubwordEmbedding(num_buckets=config.num_subwords, size=size)
        self.terms, self.glossary = nn.Embedding(2 * NUM_TERM_IDS, size), stored_terms()
        # Adversarial training hooks on here.
        self.vectors = nn.Identity()
        self.dropout = Dropout(config.dropout)
        self.lstm = MaskedBiLstm(input_size=size, hidden_size=config.lstm_size)
        self.output = nn.Linear(size + 2 * config.lstm_size, 1 + len(config.span_types))
        self.post_init()

    @with_hidden_states
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        sound_ids: Tensor | None = None,
        char_ids: Tensor | None = None,
        word_keys: Tensor | None = None,
        sound_keys: Tensor | None = None,
        letters: Tensor | None = None,
        labels: Tensor | None = None,
        word_labels: Tensor | None = None,
    ) -> AbuseOutput:
        """
        Args:
            labels: (batch,), with -100 for a post whose label is not known.
            word_labels: (batch, time, 1 + types), the right probabilities of each word, or zeros if not known.
        """
        mask, scheme = real_tokens(input_ids, attention_mask), HarmScheme(self.config)
        inputs = {"input_ids": input_ids, "sound_ids": sound_ids, "char_ids": char_ids, "letters": letters}
        windows, scores, states = self.run_batch(inputs | {"word_keys": word_keys, "sound_keys": sound_keys}, mask)
        joined = windows.join(scores)
        if not self.training:
            first = as_array(joined)
            joined = joined + torch.from_numpy(with_second_looks(first, windows.encoded, self) - first).to(joined)
        word_logits = with_padding(joined, mask)
        words, mask = word_logits.float().log_softmax(-1), mask.to(word_logits.device)
        gives_label = torch.from_numpy(scheme.label_of[:, None] == np.arange(len(scheme.labels))).to(words.device)
        of_labels = (words[..., None] + LOWEST_LOGIT * ~gives_label).logsumexp(2)

        decoded = as_logits(scheme.judge(as_array(words[mask].exp()), windows.encoded, THRESHOLD).stock_scores())
        # The values are the decoder's. For a loss of a user's own, each has the gradient of the word that sets it.
        benign = of_labels[..., :1].masked_fill(~mask[..., None], 0).amin(1)
        worst = torch.cat([benign, of_labels[..., 1:].masked_fill(~mask[..., None], LOWEST_LOGIT).amax(1)], dim=1)
        losses = [] if labels is None else [_POST_WEIGHT * _post_loss(of_labels, labels, word_labels, mask)]
        if word_labels is not None:
            losses.append(-(word_labels * words * mask[..., None]).sum((1, 2)))
        return AbuseOutput(
            loss=torch.stack(losses).sum(0).mean() if losses else None,
            logits=torch.from_numpy(decoded).to(worst.device) + (worst - worst.detach()),
            word_logits=word_logits,
            last_hidden_state=with_padding(windows.join(states), mask),
        )

    def run_network(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        spelt, sounding = map(self.terms, inputs["term_ids"].unbind(2))
        vectors = self.vectors(self._embed(inputs) + self._sometimes(spelt + sounding))
        vectors = self.dropout(vectors)
        states = self.lstm(vectors, inputs["mask"])
        scores = self.output(torch.cat([self.dropout(states), vectors], dim=-1))
        return scores + pad(-LOWEST_LOGIT * inputs["is_mark"][..., None], (0, len(self.config.span_types))), states

    def token_embeddings(self) -> list[str]:
        return ["words", "sounds"]

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor:
        """Each word's own vector, with those of its sound and n-grams added."""
        words = tokenizer.featurizer.encode_spellings([tokenizer.tokens()])
        words = EncodedTexts({name: values[1:-1] for name, values in words.inputs.items()}, words.lengths - 2)
        inputs = self.featurizer_class.look_up(words.padded(words.starts, words.lengths), self.tables, self.config)
        return self._embed(as_tensors(inputs, self.words.weight))[0]

    def _embed(self, inputs: Tensors) -> Tensor:
        of_ngrams = embedding(inputs["spelling_ids"], self.subwords(inputs["ngrams"], inputs["ngram_weights"]))
        whole = self._sometimes(self.words(inputs["input_ids"])) + self.sounds(inputs["sound_ids"])
        return of_ngrams + self._sometimes(whole)

    def _sometimes(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return vectors
        return vectors * (torch.rand_like(vectors[..., :1]) >= self.config.word_dropout)


def _post_loss(of_labels: Tensor, labels: Tensor, word_labels: Tensor | None, mask: Tensor) -> Tensor:
    """Some word that is not known to be harmless must give the post's label, and no word a later one.

    Args:
        of_labels: (batch, time, labels), the log-probability that each word gives each label.
    """
    places = labels.clamp(min=0)[:, None, None].expand(*mask.shape, 1)
    may_be_reason = mask if word_labels is None else mask & (word_labels[..., 0] < 1)
    likeliest = of_labels.gather(2, places)[..., 0].masked_fill(~may_be_reason, LOWEST_LOGIT).amax(1)
    no_later = of_labels.logcumsumexp(2).gather(2, places)[..., 0].masked_fill(~mask, 0).amin(1)
    return -(likeliest * (labels > 0) + no_later * (labels >= 0))
