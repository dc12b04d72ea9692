"""ELMo: a bidirectional language model over the joint embeddings of words."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput, can_return_tuple

from ..base import TabledPreTrainedModel, real_tokens
from ..layers.alignment import Alignment
from ..layers.bilm import BidirectionalLanguageModel
from ..layers.tensors import as_tensors, without_padding
from ..text.featurizer import UNKNOWN_ID
from ..tokenization import FeatureTokenizer
from .configuration_elmo import SlangElmoConfig
from .featurizer import group_into_words
from .joint_embeddings import JointEmbeddings


@dataclass
class ElmoOutput(ModelOutput):
    """
    Args:
        loss: The mean negative log-likelihood of a word, over both directions.
        sentence_losses: (batch, 3): the summed loss forward and backward, and the number of words that each predicts.
        hidden_states: The token layer and the two LSTM layers, each (batch, words, elmo_size) with the forward half
            first. Words include the two boundaries, and are padded on the right.
    """

    loss: Tensor | None = None
    sentence_losses: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None


class SlangElmoModel(TabledPreTrainedModel):
    """Each direction predicts the next word, through one shared adaptive softmax."""

    config: SlangElmoConfig

    def __init__(self, config: SlangElmoConfig) -> None:
        super().__init__(config)
        self.embeddings = JointEmbeddings(config)
        self.bilm = BidirectionalLanguageModel(
            input_size=self.embeddings.size, size=config.elmo_size, dropout=config.dropout
        )
        self.num_targets = min(config.num_targets, config.num_words)
        cutoffs = [cutoff for cutoff in config.softmax_cutoffs if cutoff < self.num_targets] or [self.num_targets - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(
            config.elmo_size // 2, self.num_targets, cutoffs, div_value=2, head_bias=True
        )
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        word_hashes: Tensor,
        place_ids: Tensor,
        attention_mask: Tensor | None = None,
        return_loss: bool = True,
        **unused_inputs: Tensor,
    ) -> ElmoOutput:
        """Read the tokenizer's output. The text is its own label; `return_loss=False` skips the softmax."""
        inputs = {"input_ids": input_ids, "word_hashes": word_hashes, "place_ids": place_ids}
        encoded = without_padding(inputs, real_tokens(input_ids, attention_mask))
        grouped = group_into_words(encoded.padded(encoded.starts, encoded.lengths), self.embeddings.word_ids.table)
        words = as_tensors(grouped, self.embeddings.words.weight)
        alignment, word_ids = Alignment.of(words), words["word_ids"]
        layers = self.bilm(self.embeddings.of_words(words["char_ids"], word_ids, alignment), alignment.word_mask)
        if not return_loss:
            return ElmoOutput(hidden_states=tuple(layers))

        targets = word_ids.masked_fill(word_ids >= self.num_targets, UNKNOWN_ID)
        forward, backward = layers[-1].chunk(2, dim=-1)
        pairs = alignment.word_mask[:, 1:]
        states = torch.cat([forward[:, :-1][pairs], backward[:, 1:][pairs]])
        # The adaptive softmax can't mix precisions.
        with torch.autocast(states.device.type, enabled=False):
            predicted = self.softmax(states.to(self.dtype), torch.cat([targets[:, 1:][pairs], targets[:, :-1][pairs]]))
        word_losses = -predicted.output.float().view(2, -1).T
        totals = word_losses.new_zeros(len(pairs), 2).index_add(0, pairs.nonzero()[:, 0], word_losses)
        return ElmoOutput(
            loss=word_losses.mean(),
            sentence_losses=torch.cat([totals, pairs.sum(1, keepdim=True)], dim=1),
            hidden_states=tuple(layers),
        )

    def token_embeddings(self) -> list[str]:
        return ["embeddings.characters"]

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor:
        """Those of characters, since words are kept as hashes."""
        return self.embeddings.characters.weight
