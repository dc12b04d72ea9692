"""Each token's features as vectors: section 3.3 of Pei, Sun and Xu, and the ones that we add."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ..layers.char_cnn import CharCnn
from ..layers.tables import StoredTable, stored_word_list
from ..layers.tensors import Tensors
from ..text.encoded_texts import Integers
from ..text.featurizer import UNKNOWN_ID
from ..text.word_lists import FEATURES_PER_LIST
from .collocations import BIGRAM_FEATURES, BINNED_FEATURES, BINS, COLLOCATION_FEATURES, count_collocations
from .configuration_bilstm import SlangBiLstmConfig
from .featurizer import DICTIONARY_FLAGS, NUM_CHARS, EnglishFeaturizer
from .pos_counts import POS_FEATURES
from .pos_tagger import PosTagger
from .spelling import Shape


class FeatureEmbeddings(nn.Module):
    """Holds the tables and embeddings of the config's features, and no others."""

    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.names, wanted = list(config.features), set(config.features)
        self.word_dropout = config.word_dropout
        pos_tagger = PosTagger(config)
        self.pos_tagger = None if wanted.isdisjoint(POS_FEATURES) else pos_tagger
        if not wanted.isdisjoint(COLLOCATION_FEATURES):
            self.collocations = nn.ModuleDict({"words": StoredTable(columns=1), "bigrams": StoredTable(columns=2)})
        if "dictionary" in wanted:
            self.dictionary = StoredTable(columns=1, dtype=torch.uint8)
        listed = EnglishFeaturizer.word_list_tables if "word_list" in wanted else ()
        self.word_lists = nn.ModuleDict({name: stored_word_list() for name in listed})

        own_sizes = {
            "unigram": config.unigram_size,
            "word_vectors": config.word_vector_size,
            "char_cnn": config.char_cnn_size,
            **dict.fromkeys(BIGRAM_FEATURES, config.bigram_size),
        }
        self.sizes = [own_sizes.get(name, config.feature_size) for name in self.names]
        ranges = {
            "unigram": config.num_unigrams or config.vocab_size,
            "word_vectors": config.vocab_size,
            "bigram": config.num_bigrams + 1,
            "shape": len(Shape),
            **pos_tagger.feature_ranges,
            **dict.fromkeys(BINNED_FEATURES, BINS),
        }
        self.embeddings = nn.ModuleDict()
        for name, size in zip(self.names, self.sizes, strict=True):
            if name == "char_cnn":
                self.embeddings[name] = CharCnn(num_chars=NUM_CHARS, char_size=config.char_size, output_size=size)
            elif name == "dictionary":
                self.embeddings[name] = nn.Linear(DICTIONARY_FLAGS, size)
            elif name == "word_list":
                self.embeddings[name] = nn.Linear(len(listed) * FEATURES_PER_LIST, size)
            else:
                self.embeddings[_embedding_of(name)] = nn.Embedding(ranges[_embedding_of(name)], size)

    def count_collocations(self, word_hashes: Integers, config: SlangBiLstmConfig, *, max_bigrams: int) -> None:
        tables: Any = self.collocations
        tables.words.table, tables.bigrams.table = count_collocations(
            word_hashes, max_bigrams=max_bigrams, num_vectors=config.num_bigrams
        )

    def forward(self, inputs: Tensors) -> Tensor:
        """Concatenate the features, (batch, time, sum of sizes), in the config's order."""
        inputs = inputs | ({} if self.pos_tagger is None else self.pos_tagger.features(inputs))
        if self.training:
            hidden = torch.rand(inputs["mask"].shape, device=inputs["mask"].device) < self.word_dropout
            blanks = {"unigram": UNKNOWN_ID, **dict.fromkeys(BIGRAM_FEATURES, 0)}
            inputs |= {name: inputs[name].masked_fill(hidden, blanks[name]) for name in blanks.keys() & inputs.keys()}
        vectors = [
            embedding(inputs[name], self.embeddings[name](inputs["spellings"]))
            if name == "char_cnn"
            else self.embeddings[_embedding_of(name)](inputs[name])
            for name in self.names
        ]
        return torch.cat(vectors, dim=-1)


def _embedding_of(feature: str) -> str:
    """As in the paper, both bigrams use one lookup table."""
    return "bigram" if feature in BIGRAM_FEATURES else feature
