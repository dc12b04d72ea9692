"""A small part-of-speech tagger, and the paper's POS, POSp and POSt features."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..layers.count_table import CountTable, hash_pair, shift
from .configuration_bilstm import SlangBiLstmConfig
from .spelling import Shape

_AFFIX_BUCKETS = 4096
_SUFFIX_LENGTH = 4
_PROBABILITY_BINS = 10


class PosTagger(nn.Module):
    """Tags each word from the five around it, for a whole batch at once. Tag 0 stands for no tag."""

    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.num_tags = len(config.pos_tags) + 1
        self.word_counts = CountTable(columns=3)  # embedding row, uses, commonest tag
        self.tag_counts = CountTable(columns=1)
        self.words = nn.Embedding(config.num_pos_words + 1, config.pos_embedding_size)
        self.affixes = nn.Embedding(_AFFIX_BUCKETS, config.pos_embedding_size)
        self.shapes = nn.Embedding(len(Shape), config.pos_embedding_size)
        self.hidden_layer = nn.Linear(3 * config.pos_embedding_size, config.pos_hidden_size)
        self.output_layer = nn.Linear(3 * config.pos_hidden_size, self.num_tags)
        self.dropout = nn.Dropout(0.15)

    @property
    def feature_ranges(self) -> dict[str, int]:
        return {"pos": self.num_tags, "pos_probability": _PROBABILITY_BINS + 2, "pos_transition": self.num_tags**2}

    def count(self, tagged_words: Iterable[tuple[int, int]]) -> None:
        """Fill the tables from a treebank, given as (word hash, tag) for each token."""
        tags_of: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for word, tag in tagged_words:
            tags_of[word][tag] += 1
        by_use = sorted(tags_of.items(), key=lambda item: -item[1].total())
        self.word_counts.fill(
            {
                word: (rank if rank < self.words.num_embeddings else 0, tags.total(), tags.most_common(1)[0][0])
                for rank, (word, tags) in enumerate(by_use, start=1)
            }
        )
        self.tag_counts.fill({hash_pair(word, tag): (uses,) for word, tags in by_use for tag, uses in tags.items()})

    def forward(
        self, word_hashes: Tensor, char_ids: Tensor, shape_ids: Tensor, labels: Tensor | None = None
    ) -> dict[str, Tensor]:
        """The `logits` (batch, time, tags) of zero-padded inputs, and the `loss` if there are labels."""
        real = (word_hashes != 0)[..., None]
        words = self.word_counts(word_hashes)[..., 0]
        if self.training:
            # Teaches the affixes to stand in for an unknown word.
            words = words * (torch.rand(words.shape, device=words.device) > 0.1)
        states = self.words(words) + self.shapes(shape_ids)
        for affix in _hash_affixes(char_ids):
            states = states + self.affixes(affix)
        states = self.hidden_layer(_with_neighbours(self.dropout(states) * real)).relu()
        logits = self.output_layer(_with_neighbours(self.dropout(states) * real))
        if labels is None:
            return {"logits": logits}
        return {"loss": cross_entropy(logits.flatten(0, 1).float(), labels.flatten()), "logits": logits}

    def train(self, mode: bool = True) -> "PosTagger":
        """Once frozen, the tagger has no dropout, even while the model around it trains."""
        return super().train(mode and self.words.weight.requires_grad)

    @torch.no_grad()
    def features(self, word_hashes: Tensor, char_ids: Tensor, shape_ids: Tensor) -> dict[str, Tensor]:
        """An id (batch, time) for each feature, below its entry in `feature_ranges`."""
        tags = self(word_hashes, char_ids, shape_ids)["logits"].max(-1).indices
        _, uses, commonest_tags = self.word_counts(word_hashes).unbind(-1)
        uses_with_tag = self.tag_counts(hash_pair(word_hashes, tags))[..., 0].minimum(uses)
        probability = (1 + _PROBABILITY_BINS * uses_with_tag // uses.clamp(min=1)) * (uses > 0)
        return {"pos": tags, "pos_probability": probability, "pos_transition": commonest_tags * self.num_tags + tags}


def _with_neighbours(states: Tensor) -> Tensor:
    return torch.cat([shift(states, -1), states, shift(states, 1)], dim=-1)


def _hash_affixes(char_ids: Tensor) -> list[Tensor]:
    """Buckets for each word's first two characters, and for its last one to four."""
    lengths = (char_ids != 0).sum(-1, keepdim=True)
    positions = lengths - 1 - torch.arange(_SUFFIX_LENGTH, device=char_ids.device)
    suffix = torch.ones_like(char_ids[..., 0])
    hashes = [hash_pair(char_ids[..., 0], char_ids[..., 1])]
    for char in (char_ids.gather(-1, positions.clamp(min=0)) * (positions >= 0)).unbind(-1):
        suffix = hash_pair(suffix, char)
        hashes.append(suffix)
    return [affix & (_AFFIX_BUCKETS - 1) for affix in hashes]
