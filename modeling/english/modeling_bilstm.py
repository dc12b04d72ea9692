"""The BiLSTM-CRF and BiLSTM-MLP of Pei, Sun and Xu: one encoder under two heads."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ..layers.bilstm import MaskedBiLstm
from ..layers.dropout import Dropout
from ..layers.feature_boosting import FeatureBoosting
from ..layers.heads import CrfHead, MlpHead
from ..layers.tensors import Tensors
from ..outputs import with_hidden_states
from ..tagger import TaggerOutput, TaggerPreTrainedModel
from ..text.featurizer import SPECIAL_TOKENS
from ..tokenization import FeatureTokenizer
from .configuration_bilstm import SlangBiLstmConfig, SlangBiLstmCrfConfig, SlangBiLstmMlpConfig
from .embeddings import FeatureEmbeddings
from .featurizer import EnglishFeaturizer


class SlangBiLstmEncoder(nn.Module):
    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.features = FeatureEmbeddings(config)
        size = sum(self.features.sizes)
        self.boosting = FeatureBoosting(self.features.sizes) if config.feature_boosting else nn.Identity()
        self.projection = nn.Linear(size, config.projection_size) if config.projection_size else nn.Identity()
        self.lstm = MaskedBiLstm(input_size=config.projection_size or size, hidden_size=config.lstm_size)
        self.dropout = Dropout(config.dropout)

    def forward(self, inputs: Tensors) -> Tensor:
        """Map right-padded inputs to hidden states, (batch, time, 2 * lstm_size)."""
        features = self.dropout(self.boosting(self.features(inputs)))
        return self.dropout(self.lstm(self.projection(features), inputs["mask"]))


class SlangBiLstmPreTrainedModel(TaggerPreTrainedModel):
    encoder: SlangBiLstmEncoder
    featurizer_class = EnglishFeaturizer
    fine_tuning_settings: ClassVar = {"num_train_epochs": 3, "learning_rate": 5e-4}

    @with_hidden_states
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        shape_ids: Tensor | None = None,
        word_hashes: Tensor | None = None,
        stem_hashes: Tensor | None = None,
        char_ids: Tensor | None = None,
        word_list_features: Tensor | None = None,
        labels: Tensor | None = None,
        threshold: float | None = None,
        loss_only: bool = False,
    ) -> TaggerOutput:
        """Tag the tokenizer's output. `tag` describes the last four arguments."""
        inputs = {
            "input_ids": input_ids,
            "shape_ids": shape_ids,
            "word_hashes": word_hashes,
            "stem_hashes": stem_hashes,
            "char_ids": char_ids,
        }
        return self.tag(inputs, attention_mask, word_list_features, labels, threshold, loss_only)

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor | None:
        return self.get_input_embeddings().weight if self.token_embeddings() else None

    def token_embeddings(self) -> list[str]:
        names = [name for name in ("word_vectors", "unigram") if name in self.encoder.features.embeddings]
        return [f"encoder.features.embeddings.{name}" for name in names]

    def growing_embeddings(self) -> list[str]:
        """Only the commonest words may have a unigram's vector."""
        return [name for name in self.token_embeddings() if self.config.num_unigrams is None or "unigram" not in name]

    def own_word_weights(self) -> list[nn.Parameter]:
        embeddings: Any = self.encoder.features.embeddings
        return [embeddings["word_vectors"].weight] if "word_vectors" in embeddings else []

    def prepare_for_terms(self, tokenizer: Any, marked: list[str], denied: list[str]) -> Any:
        """The words of marked terms join the vocabulary. Only their vectors, and those of denied terms, are trained."""
        features, forms = self.encoder.features, tokenizer.featurizer.count_forms
        if features.pos_tagger is not None:
            features.pos_tagger.requires_grad_(False)
        tokenizer = tokenizer.from_vocabulary([*tokenizer.tokens(), *forms(marked)])
        self.grow_vocabulary(len(tokenizer))
        trained = torch.zeros(self.config.vocab_size, 1)
        trained[tokenizer.convert_tokens_to_ids(list(forms(marked + denied)))] = 1
        trained[: len(SPECIAL_TOKENS)] = 0
        for weight in self.own_word_weights():
            weight.register_hook(lambda gradient: gradient * trained.to(gradient.device))
        return super().prepare_for_terms(tokenizer, marked, denied)


class SlangBiLstmCrfForTokenClassification(SlangBiLstmPreTrainedModel):
    config: SlangBiLstmCrfConfig

    def __init__(self, config: SlangBiLstmCrfConfig) -> None:
        super().__init__(config)
        self.encoder = SlangBiLstmEncoder(config)
        self.head = CrfHead(input_size=2 * config.lstm_size, scheme=self.scheme)
        self.post_init()


class SlangBiLstmMlpForTokenClassification(SlangBiLstmPreTrainedModel):
    config: SlangBiLstmMlpConfig

    def __init__(self, config: SlangBiLstmMlpConfig) -> None:
        super().__init__(config)
        self.encoder = SlangBiLstmEncoder(config)
        self.head = MlpHead(input_size=2 * config.lstm_size, hidden_size=config.mlp_size, scheme=self.scheme)
        self.post_init()
