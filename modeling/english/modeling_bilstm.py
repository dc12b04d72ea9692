"""The BiLSTM-CRF and BiLSTM-MLP of Pei, Sun and Xu: one encoder under two heads."""

from torch import Tensor, nn
from transformers.utils import can_return_tuple

from ..layers.bilstm import MaskedBiLstm
from ..layers.feature_boosting import FeatureBoosting
from ..layers.heads import CrfHead, MlpHead
from ..tagger import TaggerOutput, TaggerPreTrainedModel
from .configuration_bilstm import SlangBiLstmConfig, SlangBiLstmCrfConfig, SlangBiLstmMlpConfig
from .features import TokenFeatures


class SlangBiLstmEncoder(nn.Module):
    def __init__(self, config: SlangBiLstmConfig) -> None:
        super().__init__()
        self.features = TokenFeatures(config)
        size = sum(self.features.sizes)
        self.boosting = FeatureBoosting(self.features.sizes) if config.feature_boosting else nn.Identity()
        self.projection = nn.Linear(size, config.projection_size) if config.projection_size else nn.Identity()
        self.lstm = MaskedBiLstm(input_size=config.projection_size or size, hidden_size=config.lstm_size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, mask: Tensor, **token_inputs: Tensor) -> Tensor:
        """Map right-padded inputs to hidden states, (batch, time, 2 * lstm_size)."""
        features = self.dropout(self.boosting(self.features(**token_inputs)))
        return self.dropout(self.lstm(self.projection(features), mask))


class SlangBiLstmPreTrainedModel(TaggerPreTrainedModel):
    @can_return_tuple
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
