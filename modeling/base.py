"""What all the models share: count tables whose sizes travel in the config, and initial weights."""

from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers import initialization as init

from .configuration import VersionedConfig
from .layers.count_table import HASH_MASK, CountTable
from .layers.crf import ConditionalRandomField
from .layers.feature_boosting import FeatureBoosting
from .layers.scalar_mix import ScalarMix


class TabledPreTrainedModel(PreTrainedModel):
    config: VersionedConfig
    # Each model averages its own loss, so Trainer must not rescale it by a count of tokens.
    accepts_loss_kwargs = False

    def post_init(self) -> None:
        for name, table in self._tables().items():
            table.resize((self.config.table_sizes or {}).get(name, 0))
        super().post_init()

    def save_pretrained(self, *args: Any, **kwargs: Any) -> Any:
        self.config.table_sizes = {name: table.size for name, table in self._tables().items()}
        return super().save_pretrained(*args, **kwargs)

    def _tables(self) -> dict[str, CountTable]:
        return {name: module for name, module in self.named_modules() if isinstance(module, CountTable)}

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Conv1d):
            init.xavier_uniform_(module.weight)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.1)
        elif isinstance(module, ConditionalRandomField):
            for parameter in module.parameters():
                init.zeros_(parameter)
        elif isinstance(module, FeatureBoosting):
            init.zeros_(module.weight)
            init.ones_(module.bias)
        elif isinstance(module, ScalarMix):
            init.zeros_(module.layer_scores)
            init.ones_(module.gamma)
        elif isinstance(module, CountTable):
            init.constant_(module.keys, HASH_MASK)
            init.zeros_(module.values)
        else:
            super()._init_weights(module)
