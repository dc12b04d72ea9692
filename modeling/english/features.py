"""Each token's features as vectors: section 3.3 of Pei, Sun and Xu, and the ones that we add."""

from typing import cast

import torch
from torch import Tensor, nn

from ..layers.char_cnn import CharCnn
from ..layers.count_table import CountTable
from ..layers.word_list import WordLists
from ..tokenization import UNKNOWN_ID
from .collocations import Collocations
from .configuration_bilstm import SlangBiLstmConfig
from .pos_tagger import PosTagger
from .spelling import Shape
from .tokenization_english import NUM_CHARS

_BIGRAM_FEATURES = {"forward_bigram", "backward_bigram"}
_DICTIONARY_FLAGS = 8


class TokenFeatures(nn.Module):
    """Holds the tables and embeddings of the config's features, and no others."""

    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.names = list(config.features)
        self.word_dropout = config.word_dropout
        wanted = set(config.features)

        pos_tagger = PosTagger(config)
        collocations = Collocations(num_bigrams=config.num_bigrams)
        self.pos_tagger = pos_tagger if wanted & pos_tagger.feature_ranges.keys() else None
        self.collocations = collocations if wanted & (collocations.feature_ranges.keys() | _BIGRAM_FEATURES) else None
        self.dictionary = CountTable(columns=1, dtype=torch.uint8) if "dictionary" in wanted else None
        self.word_lists = WordLists(
            ("word_hashes", "stem_hashes") if "word_list" in wanted else (), max_length=config.max_phrase_length
        )

        self.num_unigrams = config.num_unigrams or config.vocab_size
        ranges = pos_tagger.feature_ranges | collocations.feature_ranges | {"shape": len(Shape)}
        own_sizes = {
            "unigram": config.unigram_size,
            "word_vectors": config.word_vector_size,
            "char_cnn": config.char_cnn_size,
            **dict.fromkeys(_BIGRAM_FEATURES, config.bigram_size),
        }
        self.sizes = [own_sizes.get(name, config.feature_size) for name in self.names]
        ranges |= {"unigram": self.num_unigrams, "word_vectors": config.vocab_size, "bigram": config.num_bigrams + 1}
        self.embeddings = nn.ModuleDict()
        for name, size in zip(self.names, self.sizes, strict=True):
            if name == "char_cnn":
                self.embeddings[name] = CharCnn(num_chars=NUM_CHARS, char_size=config.char_size, output_size=size)
            elif name == "dictionary":
                self.embeddings[name] = nn.Linear(_DICTIONARY_FLAGS, size)
            elif name == "word_list":
                self.embeddings[name] = nn.Linear(self.word_lists.num_features, size)
            else:
                self.embeddings[_embedding_of(name)] = nn.Embedding(ranges[_embedding_of(name)], size)

    def forward(
        self,
        *,
        input_ids: Tensor,
        shape_ids: Tensor,
        word_hashes: Tensor,
        stem_hashes: Tensor,
        char_ids: Tensor,
        word_list_features: Tensor | None = None,
    ) -> Tensor:
        """Concatenate the features, (batch, time, sum of sizes), in the config's order."""
        values = {
            "unigram": input_ids,
            "word_vectors": input_ids,
            "shape": shape_ids,
            "char_cnn": char_ids,
        }
        if "unigram" in self.names:
            values["unigram"] = input_ids.masked_fill(input_ids >= self.num_unigrams, UNKNOWN_ID)
        if self.pos_tagger is not None:
            values |= self.pos_tagger.features(word_hashes, char_ids, shape_ids)
        if self.collocations is not None:
            values |= self.collocations.features(word_hashes)
        if self.dictionary is not None:
            bits = torch.arange(_DICTIONARY_FLAGS, device=input_ids.device)
            flags = (self.dictionary.rows(word_hashes) >> bits) & 1
            values["dictionary"] = flags.to(self._dtype_of("dictionary"))
        if self.word_lists:
            if word_list_features is None:
                word_list_features = self.word_lists({"word_hashes": word_hashes, "stem_hashes": stem_hashes})
            values["word_list"] = word_list_features.to(self._dtype_of("word_list"))
        if self.training:
            hidden = torch.rand(input_ids.shape, device=input_ids.device) < self.word_dropout
            values["unigram"] = values["unigram"].masked_fill(hidden, UNKNOWN_ID)
            values |= {name: values[name].masked_fill(hidden, 0) for name in _BIGRAM_FEATURES & values.keys()}
        return torch.cat([self.embeddings[_embedding_of(name)](values[name]) for name in self.names], dim=-1)

    def _dtype_of(self, feature: str) -> torch.dtype:
        return cast(nn.Linear, self.embeddings[feature]).weight.dtype


def _embedding_of(feature: str) -> str:
    """As in the paper, both bigrams use one lookup table."""
    return "bigram" if feature in _BIGRAM_FEATURES else feature
