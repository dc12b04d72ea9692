"""The tagger of Liu and Seki: joint embeddings and ELMo under a BiLSTM and a CRF."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ..layers.alignment import Alignment
from ..layers.bilm import NUM_LAYERS, BidirectionalLanguageModel
from ..layers.bilstm import MaskedBiLstm
from ..layers.dropout import Dropout
from ..layers.heads import CrfHead
from ..layers.scalar_mix import ScalarMix
from ..layers.tables import stored_word_list
from ..layers.tensors import Tensors
from ..outputs import with_hidden_states
from ..tagger import TaggerOutput, TaggerPreTrainedModel
from ..text.word_lists import FEATURES_PER_LIST
from ..tokenization import FeatureTokenizer
from .characters import NUM_PLACES, Script
from .configuration_elmo import SlangElmoCrfConfig
from .featurizer import JapaneseFeaturizer
from .joint_embeddings import JointEmbeddings
from .segmentation import NUM_POS_IDS

_SEGMENTATION_RANGES = {"place_ids": NUM_PLACES, "pos_ids": NUM_POS_IDS + 1, "script_ids": len(Script)}


class AddedFeatures(nn.Module):
    """What we add to the paper's inputs, for each character: word lists, JMdict's slang, and MeCab's analysis."""

    def __init__(self, config: SlangElmoCrfConfig) -> None:
        super().__init__()
        listed = JapaneseFeaturizer.word_list_tables if "word_list" in config.features else ()
        self.word_lists = nn.ModuleDict({name: stored_word_list() for name in listed})
        self.dictionary = stored_word_list() if "dictionary" in config.features else None
        num_matches = FEATURES_PER_LIST * (len(listed) + (self.dictionary is not None))
        self.matches = nn.Linear(num_matches, config.feature_size) if num_matches else None
        ranges = _SEGMENTATION_RANGES if "segmentation" in config.features else {}
        self.segmentation = nn.ModuleDict({name: nn.Embedding(ranges[name], config.feature_size) for name in ranges})
        self.size = config.feature_size * (bool(num_matches) + bool(ranges))

    def forward(self, inputs: Tensors) -> list[Tensor]:
        features = [] if self.matches is None else [self.matches(inputs["matches"])]
        if self.segmentation:
            features.append(sum(embedding(inputs[name]) for name, embedding in self.segmentation.items()))
        return features


class SlangElmoEncoder(nn.Module):
    """ELMo reads words at either level, and is not trained further. The BiLSTM reads the units of the level."""

    def __init__(self, config: SlangElmoCrfConfig) -> None:
        super().__init__()
        self.by_word = config.level == "word"
        self.joint = "characters" in config.features
        self.embeddings = JointEmbeddings(config)
        self.added = AddedFeatures(config)
        size = (self.embeddings.size if self.joint else config.embedding_size) + self.added.size
        self.bilm = None
        if "elmo" in config.features:
            self.bilm = BidirectionalLanguageModel(input_size=self.embeddings.size, size=config.elmo_size, dropout=0)
            self.mix = ScalarMix(NUM_LAYERS + 1)
            size += config.elmo_size
        self.projection = nn.Linear(size, config.projection_size) if config.projection_size else nn.Identity()
        self.lstm = MaskedBiLstm(input_size=config.projection_size or size, hidden_size=config.lstm_size)
        self.dropout = Dropout(config.dropout)

    def forward(self, inputs: Tensors) -> Tensor:
        """Map right-padded inputs to a hidden state for each character, (batch, time, 2 * lstm_size)."""
        alignment, char_ids, word_ids = Alignment.of(inputs), inputs["char_ids"], inputs["word_ids"]
        joint_words = self.embeddings.of_words(char_ids, word_ids, alignment)
        of_words, of_characters = [], self.added(inputs)
        if not self.joint:
            of_words.append(self.embeddings.of_words_alone(word_ids))
        elif self.by_word:
            of_words.append(joint_words)
        else:
            of_characters.append(self.embeddings.of_characters(char_ids, word_ids, alignment))
        if self.bilm is not None:
            with torch.no_grad():
                layers = self.bilm(joint_words, alignment.word_mask)
            of_words.append(self.mix(layers))

        if self.by_word:
            features = [*of_words, *map(alignment.mean, of_characters)]
            return alignment.spread(self._read(features, alignment.word_mask))
        return self._read([*map(alignment.spread, of_words), *of_characters], inputs["mask"])

    def _read(self, features: list[Tensor], mask: Tensor) -> Tensor:
        return self.dropout(self.lstm(self.projection(self.dropout(torch.cat(features, dim=-1))), mask))


class SlangElmoCrfForTokenClassification(TaggerPreTrainedModel):
    """Labels and logits are for characters at both levels, so every pipeline and metric reads both alike."""

    config: SlangElmoCrfConfig
    encoder: SlangElmoEncoder
    featurizer_class = JapaneseFeaturizer
    fine_tuning_settings: ClassVar = {"num_train_epochs": 3, "learning_rate": 1e-3}

    def __init__(self, config: SlangElmoCrfConfig) -> None:
        super().__init__(config)
        self.encoder = SlangElmoEncoder(config)
        self.head = CrfHead(input_size=2 * config.lstm_size, scheme=self.scheme)
        self.post_init()

    @with_hidden_states
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        script_ids: Tensor | None = None,
        word_hashes: Tensor | None = None,
        pos_ids: Tensor | None = None,
        place_ids: Tensor | None = None,
        char_hashes: Tensor | None = None,
        placed_char_hashes: Tensor | None = None,
        word_list_features: Tensor | None = None,
        labels: Tensor | None = None,
        threshold: float | None = None,
        loss_only: bool = False,
    ) -> TaggerOutput:
        """Tag the tokenizer's output. `tag` describes the last four arguments."""
        inputs = {
            "input_ids": input_ids,
            "script_ids": script_ids,
            "word_hashes": word_hashes,
            "pos_ids": pos_ids,
            "place_ids": place_ids,
            "char_hashes": char_hashes,
            "placed_char_hashes": placed_char_hashes,
        }
        return self.tag(inputs, attention_mask, word_list_features, labels, threshold, loss_only)

    def token_embeddings(self) -> list[str]:
        return ["encoder.embeddings.characters"]

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor:
        """Those of characters, since words are kept as hashes."""
        return self.encoder.embeddings.characters.weight

    def prepare_for_terms(self, tokenizer: Any, marked: list[str], denied: list[str]) -> Any:
        for pretrained in filter(None, (self.encoder.embeddings, self.encoder.bilm)):
            pretrained.requires_grad_(False)
        return super().prepare_for_terms(tokenizer, marked, denied)
