"""What all the models share: count tables whose sizes travel in the config, and initial weights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init

from .configuration import VersionedConfig
from .layers.crf import ConditionalRandomField
from .layers.feature_boosting import FeatureBoosting
from .layers.growth import grow_embedding
from .layers.scalar_mix import ScalarMix
from .layers.tables import StoredTable
from .layers.tensors import Tensors, as_array, as_tensors, without_padding
from .text.count_table import Tables
from .text.encoded_texts import TOKENS_PER_BATCH, Floats
from .text.featurizer import PAD_ID, UNKNOWN_ID
from .text.models import WindowedModel
from .text.windows import Windows
from .tokenization import FeatureTokenizer


class TabledPreTrainedModel(PreTrainedModel):
    config: VersionedConfig
    # Each model averages its own loss, so Trainer must not rescale it by a count of tokens.
    accepts_loss_kwargs = False

    def post_init(self) -> None:
        for name, table in self.stored_tables().items():
            table.resize((self.config.table_sizes or {}).get(name, 0))
        super().post_init()

    def save_pretrained(self, *args: Any, **kwargs: Any) -> Any:
        self.config.table_sizes = {name: table.size for name, table in self.stored_tables().items()}
        return super().save_pretrained(*args, **kwargs)

    def stored_tables(self) -> dict[str, StoredTable]:
        return {name: module for name, module in self.named_modules() if isinstance(module, StoredTable)}

    def word_vectors(self, tokenizer: FeatureTokenizer) -> Tensor | None:
        """A vector for each token of the vocabulary, or for its commonest, if the model has any."""
        return None

    def token_embeddings(self) -> list[str]:
        """The names of the embeddings that are read by a token's id, the main one first."""
        raise NotImplementedError

    def growing_embeddings(self) -> list[str]:
        """Those of them that have a row for every token."""
        return self.token_embeddings()

    def grow_vocabulary(self, size: int) -> None:
        """A new token starts with the vectors of the unknown token, which it was read as before."""
        self.config.vocab_size = max(size, self.config.vocab_size)
        for name in self.growing_embeddings():
            grow_embedding(self.get_submodule(name), self.config.vocab_size, like=UNKNOWN_ID)

    def get_input_embeddings(self) -> Any:
        if not (names := self.token_embeddings()):
            raise NotImplementedError("This model has no feature that gives each token a vector.")
        return self.get_submodule(names[0])

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.set_submodule(self.token_embeddings()[0], value)

    def resize_token_embeddings(
        self, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, mean_resizing: bool = True
    ) -> Any:
        """`mean_resizing` is not used: see `grow_vocabulary`."""
        size = self.config.vocab_size if new_num_tokens is None else new_num_tokens
        if (size := size + -size % (pad_to_multiple_of or 1)) < self.config.vocab_size:
            raise ValueError(f"The vocabulary has {self.config.vocab_size} tokens and can only grow, not be {size}.")
        if size > self.config.vocab_size:
            self.grow_vocabulary(size)
        return self.get_input_embeddings()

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
        elif isinstance(module, StoredTable):
            init.constant_(module.keys, module.last_key)
            init.zeros_(module.values)
        else:
            super()._init_weights(module)


class TextPreTrainedModel(TabledPreTrainedModel, WindowedModel):
    """A model that is run on texts. Its featurizer works in NumPy, and `run_network` is all that it does in torch."""

    # Fields of `TrainingArguments`, for training it on a user's rows.
    fine_tuning_settings: ClassVar[dict[str, Any]]

    def run_network(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        """The scores and hidden states for what the featurizer's `look_up` gives.

        This is traced to make the ONNX graph, so it must not branch on the inputs' values or shapes.
        """
        raise NotImplementedError

    @property
    def may_fork(self) -> bool:
        return self.device.type == "cpu"

    @property
    def tokens_per_batch(self) -> int:
        return super().tokens_per_batch if self.device.type == "cpu" and not self.training else TOKENS_PER_BATCH

    @property
    def tables(self) -> Tables:
        return {name: stored.table for name, stored in self.stored_tables().items()}

    def network_inputs(self, windows: Windows) -> Iterator[Tensors]:
        """For each batch of the windows."""
        tables, like = self.tables, next(self.parameters())
        for batch in windows.batches:
            yield as_tensors(self.featurizer_class.look_up(windows.cut(batch), tables, self.config), like)

    def run_batch(
        self, inputs: Mapping[str, Tensor | None], mask: Tensor
    ) -> tuple[Windows, Sequence[Tensor], Sequence[Tensor]]:
        """For `forward`: the windows of a tokenizer's output, and the scores and hidden states of their batches."""
        windows = self.windows(without_padding(inputs, mask))
        scores, states = zip(*map(self.run_network, self.network_inputs(windows)), strict=True)
        return windows, scores, states

    @torch.no_grad()
    def score_windows(self, windows: Windows) -> Iterator[Floats]:
        for inputs in self.network_inputs(windows):
            yield as_array(self.run_network(inputs)[0])


def real_tokens(input_ids: Tensor, attention_mask: Tensor | None) -> Tensor:
    return input_ids != PAD_ID if attention_mask is None else attention_mask.bool()
