"""What every tagger does around its encoder: windows, the loss, and logits that any pipeline can read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .base import TabledPreTrainedModel
from .configuration import TaggerConfig
from .layers.alignment import Alignment
from .layers.bio import BioScheme
from .layers.crf import Decoding
from .layers.heads import TaggingHead
from .layers.windows import Windows, fits_one_window, zero_padded
from .layers.word_level import decoding_of_pieces, labels_of_words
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


class Screening(NamedTuple):
    """The rows of a batch that may have a span, their logits, and if asked for every row's sentence score."""

    rows: list[int]
    logits: Tensor | None
    sentence_scores: Tensor | None


class TaggerPreTrainedModel(TabledPreTrainedModel):
    """A subclass sets `encoder` and `head`, then calls `post_init`.

    The encoder takes a right-padded `mask` and the tokenizer's inputs by name, and gives hidden states.
    """

    config: TaggerConfig
    encoder: nn.Module
    head: TaggingHead

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config)
        self.scheme = config.scheme()

    def tag(
        self,
        inputs: dict[str, Tensor | None],
        attention_mask: Tensor | None,
        word_list_features: Tensor | None,
        labels: Tensor | None,
        threshold: float | None,
        loss_only: bool,
    ) -> TaggerOutput:
        """The body of `forward`, which a subclass declares: `Trainer` reads the inputs' names from its signature.

        Args:
            word_list_features: Replaces the lookup in the model's word lists. Training passes features from lists
                that were counted without the sentence, since the model would otherwise learn to copy the lists.
            labels: (batch, time), with -100 where the label is not known.
            threshold: Replaces `config.threshold`.
            loss_only: Skips decoding, which a training step has no use for.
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
        scores, words = self.head(hidden_states), mask & (input_ids != BOUNDARY_ID)
        alignment, loss = self.align_words(present, words), None
        if labels is not None:
            chain = _chain(scores, words, alignment)
            labels = labels if alignment is None else labels_of_words(labels, alignment, self.scheme)
            loss = self.head.loss(chain[0], labels, chain[1]).mean()
        if loss_only:
            return TaggerOutput(loss=loss)
        return self._decode(scores, words, alignment, threshold, loss=loss, last_hidden_state=hidden_states)

    def screen(self, inputs: dict[str, Tensor], threshold: float | None, *, with_scores: bool) -> Screening:
        """What `forward` would find, without decoding the rows whose best path is sure to have no span."""
        inputs = dict(inputs)
        mask = inputs.pop("attention_mask")
        scores, words = self.head(self._encode(mask, inputs)), mask & (inputs["input_ids"] != BOUNDARY_ID)
        sentence_scores = None
        if with_scores:
            sentence_scores = _any_span(self.head.log_no_span(*_chain(scores, words, self.align_words(inputs, words))))
        rows = self.head.may_have_span(scores, words).nonzero().squeeze(1)
        if not len(rows):
            return Screening([], None, sentence_scores)
        if len(rows) < len(words):
            scores, words, inputs = scores[rows], words[rows], {name: values[rows] for name, values in inputs.items()}
        logits = self._decode(scores, words, self.align_words(inputs, words), threshold).logits
        return Screening(rows.tolist(), logits, sentence_scores)

    def align_words(self, inputs: Mapping[str, Tensor], mask: Tensor) -> Alignment | None:
        """For a model that tags whole words though its tokens are pieces of them."""
        return None

    def _decode(
        self,
        scores: Tensor,
        words: Tensor,
        alignment: Alignment | None,
        threshold: float | None,
        **others: Tensor | None,
    ) -> TaggerOutput:
        decoding = self.head.decode(*_chain(scores, words, alignment))
        decoding = decoding if alignment is None else decoding_of_pieces(decoding, alignment, self.scheme)
        threshold = self.config.threshold if threshold is None else threshold
        return tagger_output(decoding, words, self.scheme, threshold, **others)

    def _encode(self, mask: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        if mask.numel() <= TOKENS_PER_PASS and fits_one_window(mask, self.config.window_size):
            if mask.all():
                return self.encoder(mask=mask, **inputs)
            states = self.encoder(mask=mask, **{name: zero_padded(values, mask) for name, values in inputs.items()})
            return states * mask[..., None]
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
    return TaggerOutput(logits=logits, sentence_scores=_any_span(decoding.log_no_span), **others)


def _chain(scores: Tensor, mask: Tensor, alignment: Alignment | None) -> tuple[Tensor, Tensor]:
    """The scores and mask of what the head tags: tokens, or with an alignment words."""
    return (scores, mask) if alignment is None else (alignment.first(scores), alignment.word_mask)


def _any_span(log_no_span: Tensor) -> Tensor:
    return log_no_span.expm1().abs()


def _make_argmax(logits: Tensor, tags: Tensor, words: Tensor) -> Tensor:
    """Raise the logit of each of `tags` just enough to win; where there is no word, to certainty."""
    chosen = tags[..., None]
    best_other = logits.scatter(-1, chosen, LOWEST_LOGIT).amax(-1, keepdim=True)
    raised = torch.maximum(logits.gather(-1, chosen), best_other + WINNING_MARGIN)
    return logits.scatter(-1, chosen, raised * words[..., None])
