"""What every tagger does around its encoder: windows, the loss, and logits that any pipeline can read."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from .configuration import TaggerConfig
from .layers.bio import BioScheme
from .layers.count_table import HASH_MASK, CountTable
from .layers.crf import ConditionalRandomField
from .layers.feature_boosting import FeatureBoosting
from .layers.heads import TaggingHead
from .layers.windows import Windows
from .tokenization import BOUNDARY_ID, PAD_ID

TOKENS_PER_PASS = 16_384
# Far enough above float32's rounding that a softmax keeps the order.
WINNING_MARGIN = 1e-4
LOWEST_LOGIT = -100.0


@dataclass
class TaggerOutput(ModelOutput):
    """
    Args:
        loss: The mean over sentences of the labels' negative log-likelihood.
        logits: (batch, time, labels). Their argmax is the predicted tag. Their softmax is the marginals, except where
            another tag is likelier than the predicted one: there the predicted tag is raised just above it.
        last_hidden_state: (batch, time, size).
        sentence_scores: (batch,), the probability that the text has any span.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    last_hidden_state: Tensor | None = None
    sentence_scores: Tensor | None = None


class TaggerPreTrainedModel(PreTrainedModel):
    """A subclass sets `encoder` and `head`, then calls `post_init`.

    The encoder takes a right-padded `mask` and the tokenizer's inputs by name, and gives hidden states.
    """

    config: TaggerConfig
    encoder: nn.Module
    head: TaggingHead
    # The loss is a mean over sentences, so Trainer must not rescale it by a count of tokens.
    accepts_loss_kwargs = False

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config)
        self.scheme = BioScheme(config.labels)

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
        elif isinstance(module, CountTable):
            init.constant_(module.keys, HASH_MASK)
            init.zeros_(module.values)
        else:
            super()._init_weights(module)

    def tag(
        self,
        inputs: dict[str, Tensor | None],
        attention_mask: Tensor | None,
        labels: Tensor | None,
        threshold: float | None,
    ) -> TaggerOutput:
        """The body of `forward`, which a subclass declares: `Trainer` reads the inputs' names from its signature."""
        present = {name: values for name, values in inputs.items() if values is not None}
        if missing := inputs.keys() - present.keys():
            raise ValueError(
                f"The model needs all of its tokenizer's outputs, and lacks {', '.join(sorted(missing))}. "
                "Call it as model(**tokenizer(texts, padding=True, return_tensors='pt'))."
            )
        input_ids = present["input_ids"]
        mask = input_ids != PAD_ID if attention_mask is None else attention_mask.bool()
        hidden_states = self._encode(mask, present)
        scores = self.head(hidden_states)
        words = mask & (input_ids != BOUNDARY_ID)

        tags, logits, log_no_span = self.head.decode(scores, words)
        tags = tags.masked_fill(~words, self.scheme.outside)
        logits = _make_argmax(logits.masked_fill(~words[..., None], LOWEST_LOGIT).clamp(min=LOWEST_LOGIT), tags, words)
        threshold = self.config.threshold if threshold is None else threshold
        if threshold > 0:
            tags = self.scheme.drop_weak_spans(tags, logits.softmax(-1).amax(-1), threshold)
            logits = _make_argmax(logits, tags, words)
        return TaggerOutput(
            loss=None if labels is None else self.head.loss(scores, labels, words).mean(),
            logits=logits,
            last_hidden_state=hidden_states,
            sentence_scores=log_no_span.expm1().abs(),
        )

    def _encode(self, mask: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        windows = Windows(mask, size=self.config.window_size, margin=self.config.window_margin)
        inputs = {"mask": windows.mask, **{name: windows.cut(values) for name, values in inputs.items()}}
        count, width = windows.mask.shape
        step = max(TOKENS_PER_PASS // width, 1)
        states = [
            self.encoder(**{name: values[start : start + step] for name, values in inputs.items()})
            for start in range(0, count, step)
        ]
        return windows.join(states[0] if len(states) == 1 else torch.cat(states))


def _make_argmax(logits: Tensor, tags: Tensor, words: Tensor) -> Tensor:
    """Raise the logit of each of `tags` just enough to win; where there is no word, to certainty."""
    chosen = tags[..., None]
    best_other = logits.scatter(-1, chosen, LOWEST_LOGIT).amax(-1, keepdim=True)
    raised = torch.maximum(logits.gather(-1, chosen), best_other + WINNING_MARGIN)
    return logits.scatter(-1, chosen, raised * words[..., None])
