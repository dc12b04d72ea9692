"""What every tagger does around its encoder: windows, the loss, and logits that any pipeline can read."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .base import TabledPreTrainedModel
from .configuration import TaggerConfig
from .layers.bio import BioScheme
from .layers.crf import Decoding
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


class TaggerPreTrainedModel(TabledPreTrainedModel):
    """A subclass sets `encoder` and `head`, then calls `post_init`.

    The encoder takes a right-padded `mask` and the tokenizer's inputs by name, and gives hidden states.
    """

    config: TaggerConfig
    encoder: nn.Module
    head: TaggingHead

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config)
        self.scheme = BioScheme(config.labels)

    def tag(
        self,
        inputs: dict[str, Tensor | None],
        attention_mask: Tensor | None,
        word_list_features: Tensor | None,
        labels: Tensor | None,
        threshold: float | None,
    ) -> TaggerOutput:
        """The body of `forward`, which a subclass declares: `Trainer` reads the inputs' names from its signature.

        Args:
            word_list_features: Replaces the lookup in the model's word lists. Training passes features from lists
                that were counted without the sentence, since the model would otherwise learn to copy the lists.
            labels: (batch, time), with -100 where the label is not known.
            threshold: Replaces `config.threshold`.
        """
        present = {name: values for name, values in inputs.items() if values is not None}
        if missing := inputs.keys() - present.keys():
            raise ValueError(
                f"The model needs all of its tokenizer's outputs, and lacks {', '.join(sorted(missing))}. "
                "Call it as model(**tokenizer(texts, padding=True, return_tensors='pt'))."
            )
        if word_list_features is not None:
            present["word_list_features"] = word_list_features
        input_ids = present["input_ids"]
        mask = input_ids != PAD_ID if attention_mask is None else attention_mask.bool()
        hidden_states = self._encode(mask, present)
        words = mask & (input_ids != BOUNDARY_ID)

        decoding, loss = self.read_scores(self.head(hidden_states), labels, words, present)
        threshold = self.config.threshold if threshold is None else threshold
        return tagger_output(decoding, words, self.scheme, threshold, loss=loss, last_hidden_state=hidden_states)

    def read_scores(
        self, scores: Tensor, labels: Tensor | None, mask: Tensor, inputs: Mapping[str, Tensor]
    ) -> tuple[Decoding, Tensor | None]:
        """Decode the head's scores, and give the loss if there are labels."""
        return self.head.decode(scores, mask), None if labels is None else self.head.loss(scores, labels, mask).mean()

    def _encode(self, mask: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        windows = Windows(mask, size=self.config.window_size, margin=self.config.window_margin)
        inputs = {"mask": windows.mask, **{name: windows.cut(values) for name, values in inputs.items()}}
        count, width = windows.mask.shape
        step = max(TOKENS_PER_PASS // width, 1)
        states = [
            self.encoder(**{name: values[start : start + step] for name, values in inputs.items()})
            for start in range(0, count, step)
        ]
        if len(states) > 1:
            states = [torch.cat(states)]
        return windows.join(states[0])


def tagger_output(
    decoding: Decoding, words: Tensor, scheme: BioScheme, threshold: float, **others: Tensor | None
) -> TaggerOutput:
    """`words` is false at padding and at the boundaries, which are certain to be `O`."""
    tags = decoding.tags.masked_fill(~words, scheme.outside)
    logits = decoding.log_marginals.masked_fill(~words[..., None], LOWEST_LOGIT).clamp(min=LOWEST_LOGIT)
    logits = _make_argmax(logits, tags, words)
    if threshold > 0:
        tags = scheme.drop_weak_spans(tags, logits.softmax(-1).amax(-1), threshold)
        logits = _make_argmax(logits, tags, words)
    return TaggerOutput(logits=logits, sentence_scores=decoding.log_no_span.expm1().abs(), **others)


def _make_argmax(logits: Tensor, tags: Tensor, words: Tensor) -> Tensor:
    """Raise the logit of each of `tags` just enough to win; where there is no word, to certainty."""
    chosen = tags[..., None]
    best_other = logits.scatter(-1, chosen, LOWEST_LOGIT).amax(-1, keepdim=True)
    raised = torch.maximum(logits.gather(-1, chosen), best_other + WINNING_MARGIN)
    return logits.scatter(-1, chosen, raised * words[..., None])
