"""The joint character and word embeddings: equations 1 and 2 of Liu and Seki."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..layers.alignment import Alignment
from ..layers.tables import StoredTable
from ..text.hashing import hash_text
from .configuration_elmo import JointEmbeddingsConfig


class JointEmbeddings(nn.Module):
    """Holds the word2vec vectors, which training leaves as they are."""

    def __init__(self, config: JointEmbeddingsConfig) -> None:
        super().__init__()
        self.concatenate = config.combination == "concatenation"
        self.size = config.embedding_size * (2 if self.concatenate else 1)
        self.word_ids = StoredTable(columns=1)
        self.words = nn.Embedding(config.num_words, config.embedding_size)
        self.characters = nn.Embedding(config.vocab_size, config.embedding_size)

    @torch.no_grad()
    def fill(self, words: Sequence[str], word_vectors: Tensor, character_vectors: Tensor) -> None:
        self.word_ids.fill({hash_text(word): (index,) for index, word in reversed(list(enumerate(words)))})
        self.words.weight.copy_(word_vectors)
        self.characters.weight.copy_(character_vectors)

    @torch.no_grad()
    def of_words_alone(self, word_ids: Tensor) -> Tensor:
        return self.words(word_ids)

    @torch.no_grad()
    def of_words(self, char_ids: Tensor, word_ids: Tensor, alignment: Alignment) -> Tensor:
        """Equation 1, (batch, words, size): a word's vector ⊕ the mean of its characters'."""
        return self._combine(self.words(word_ids), alignment.mean(self.characters(char_ids)))

    @torch.no_grad()
    def of_characters(self, char_ids: Tensor, word_ids: Tensor, alignment: Alignment) -> Tensor:
        """Equation 2, (batch, time, size): a character's vector ⊕ its word's, divided by the word's length."""
        shares = alignment.spread(self.words(word_ids)) * alignment.shares[..., None]
        return self._combine(self.characters(char_ids), shares)

    def _combine(self, first: Tensor, second: Tensor) -> Tensor:
        return torch.cat([first, second], dim=-1) if self.concatenate else first + second
