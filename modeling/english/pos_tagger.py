"""A small part-of-speech tagger, and the paper's POS, POSp and POSt features."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..layers.char_cnn import with_neighbours
from ..layers.dropout import Dropout
from ..layers.tables import StoredTable
from ..layers.tensors import Tensors
from ..text.bio import IGNORED_LABEL
from .configuration_bilstm import SlangBiLstmConfig
from .pos_counts import AFFIX_BUCKETS, PROBABILITY_BINS, count_tags
from .spelling import Shape


class PosTagger(nn.Module):
    """Tags each word from the five around it, for a whole batch at once. Tag 0 stands for no tag."""

    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.num_tags = len(config.pos_tags) + 1
        self.word_counts, self.tag_counts = StoredTable(columns=3), StoredTable(columns=1)
        self.words = nn.Embedding(config.num_pos_words + 1, config.pos_embedding_size)
        self.affixes = nn.Embedding(AFFIX_BUCKETS, config.pos_embedding_size)
        self.shapes = nn.Embedding(len(Shape), config.pos_embedding_size)
        self.hidden_layer = nn.Linear(3 * config.pos_embedding_size, config.pos_hidden_size)
        self.output_layer = nn.Linear(3 * config.pos_hidden_size, self.num_tags)
        self.dropout = Dropout(0.15)

    @property
    def feature_ranges(self) -> dict[str, int]:
        return {"pos": self.num_tags, "pos_probability": PROBABILITY_BINS + 2, "pos_transition": self.num_tags**2}

    def count(self, tagged_words: Iterable[tuple[int, int]]) -> None:
        self.word_counts.table, self.tag_counts.table = count_tags(tagged_words, self.words.num_embeddings - 1)

    def forward(self, labels: Tensor | None = None, **inputs: Tensor) -> dict[str, Tensor]:
        """The `logits` (batch, time, tags) for what `pos_tagger_inputs` gives, and the `loss` if there are labels."""
        words = inputs["pos_words"]
        if self.training:
            # Teaches the affixes to stand in for an unknown word.
            words = words * (torch.rand(words.shape, device=words.device) > 0.1)
        states = self.words(words) + self.shapes(inputs["shape"]) + self.affixes(inputs["pos_affixes"]).sum(2)
        real = inputs["mask"].to(states.dtype)[..., None]
        states = self.hidden_layer(with_neighbours(self.dropout(states) * real)).relu()
        logits = self.output_layer(with_neighbours(self.dropout(states) * real))
        if labels is None:
            return {"logits": logits}
        known = labels.masked_fill(inputs["mask"] == 0, IGNORED_LABEL)
        return {"loss": cross_entropy(logits.flatten(0, 1).float(), known.flatten()), "logits": logits}

    def train(self, mode: bool = True) -> "PosTagger":
        """Once frozen, the tagger has no dropout, even while the model around it trains."""
        return super().train(mode and self.words.weight.requires_grad)

    @torch.no_grad()
    def features(self, inputs: Tensors) -> Tensors:
        """An id (batch, time) for each feature, below its entry in `feature_ranges`."""
        tags = self(**inputs)["logits"].argmax(2)
        return {
            "pos": tags,
            "pos_probability": inputs["probability_bins"].gather(2, tags[..., None])[..., 0],
            "pos_transition": inputs["commonest_tags"] * self.num_tags + tags,
        }
