"""What every tagger of ours does around its encoder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding
from transformers.utils import ModelOutput

from .base import TextPreTrainedModel, real_tokens
from .configuration import TaggerConfig, set_labels
from .layers.heads import TaggingHead
from .layers.tables import StoredTable, stored_terms
from .layers.tensors import Tensors, as_array, as_tensors, with_padding
from .text.bio import BioScheme, bio_labels
from .text.chain import Chain, Decoding
from .text.count_table import CountTable
from .text.decoding import as_logits
from .text.encoded_texts import EncodedTexts, Integers, padded_ranges
from .text.models import WindowedTagger

# A longer term is still learned, but is in no word list.
_LONGEST_PHRASE = 16


@dataclass
class TaggerOutput(ModelOutput):
    """
    Args:
        loss: The mean over sentences of the labels' negative log-likelihood.
        logits: (batch, time, labels). Their argmax is the predicted tag. Their softmax is the marginals, except where
            another tag is likelier than the predicted one: there the predicted tag is raised just above it. They are
            decoded in NumPy, so they have no gradient.
        last_hidden_state: (batch, time, size).
        sentence_scores: (batch,), the probability that the text has any span.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    last_hidden_state: Tensor | None = None
    sentence_scores: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None


def tagger_output(decoding: Decoding, mask: Tensor, scheme: BioScheme, **others: Any) -> TaggerOutput:
    """Padding is certain to be `O`."""
    probabilities = np.zeros((*mask.shape, len(scheme.labels)))
    probabilities[..., scheme.outside] = 1
    probabilities[mask.numpy(force=True)] = decoding.probabilities
    return TaggerOutput(
        logits=torch.from_numpy(as_logits(probabilities)).to(mask.device),
        sentence_scores=torch.from_numpy(decoding.sentence_scores).float().to(mask.device),
        **others,
    )


def _stored_words() -> StoredTable:
    return StoredTable(columns=1, dtype=torch.uint8)


class TaggerPreTrainedModel(TextPreTrainedModel, WindowedTagger):
    """A subclass sets `encoder`, which maps the network's inputs to hidden states, and `head`. Then `post_init`."""

    config: TaggerConfig
    encoder: nn.Module
    head: TaggingHead

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config)
        self.scheme = self.featurizer_class.scheme(config)
        self.glossary = stored_terms() if config.glossary_weights else None
        self.plain_words = _stored_words() if config.first_look else None

    def run_network(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        states = self.encoder(inputs)
        return self.head(states), states

    def chain(self) -> Chain:
        return self.head.chain()

    def terms(self) -> CountTable | None:
        return None if self.glossary is None else self.glossary.table

    def plain(self) -> CountTable | None:
        return self.plain_words.table if self.plain_words and self.config.first_look else None

    def set_plain_words(self, words: CountTable) -> None:
        self.plain_words, self.config.first_look = _stored_words().to(self.device), True
        self.plain_words.table = words

    def set_glossary(self, terms: CountTable, weights: Mapping[str, float]) -> None:
        self.glossary, self.config.glossary_weights = stored_terms().to(self.device), dict(weights)
        self.glossary.table = terms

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
        if word_list_features is not None:
            inputs = inputs | {"word_list_features": word_list_features}
        mask = real_tokens(cast(Tensor, inputs["input_ids"]), attention_mask)
        windows, of_windows, states = self.run_batch(inputs, mask)
        for output in (*of_windows, *states) if self.plain_words else ():
            if output.requires_grad:
                output.register_hook(self._forget_plain_words)
        scores = windows.join(of_windows)
        loss = None if labels is None else self._loss(scores, as_array(labels[mask]), windows.encoded)
        if loss_only:
            return TaggerOutput(loss=loss)
        decoding = self.decode(windows.encoded, threshold, scores=as_array(scores))
        hidden_states = with_padding(windows.join(states), mask)
        return tagger_output(decoding, mask, self.scheme, loss=loss, last_hidden_state=hidden_states)

    def _forget_plain_words(self, gradient: Tensor) -> None:
        """Training may make any word slang. The table keeps its size, so that a state dict still fits the model."""
        cast(StoredTable, self.plain_words).values.zero_()

    def _loss(self, scores: Tensor, labels: Integers, encoded: EncodedTexts) -> Tensor:
        units = self.featurizer_class.units(encoded, self.config)
        if self.glossary is not None:
            changes = self.with_terms(np.zeros(scores.shape, np.float32), units, self.matches(encoded))
            scores = scores.float() + torch.from_numpy(changes).to(scores.device)
        places, mask = padded_ranges(units.starts, units.lengths)
        # A batch of empty texts has no unit, but its padding has a place.
        tokens, known = (np.append(own, 0)[places] for own in (units.firsts, units.labels(labels, self.scheme)))
        rows = as_tensors({"tokens": tokens, "labels": known, "mask": mask}, scores)
        return self.head.loss(embedding(rows["tokens"], scores), rows["labels"], rows["mask"]).mean()

    def word_lists(self) -> dict[str, StoredTable]:
        """The table of each word list that the model has, by the input that it reads."""
        stored = self.stored_tables()
        return {
            name: stored[table] for name, table in self.featurizer_class.word_list_tables.items() if table in stored
        }

    def add_span_types(self, span_types: Iterable[str]) -> None:
        """A new tag starts as the mean of the old tags with its prefix or, if there are none, of all spans' tags."""
        old = self.config.labels
        new = list(dict.fromkeys([*old, *bio_labels(span_types)]))
        mixture = torch.tensor([[own == label if label in old else own[0] == label[0] for own in old] for label in new])
        mixture[~mixture.any(1)] = torch.tensor([own != "O" for own in old])
        set_labels(self.config, new)
        self.scheme = self.featurizer_class.scheme(self.config)
        self.head.mix_tags(self.scheme, mixture / mixture.sum(1, keepdim=True), torch.arange(len(new)) >= len(old))

    def prepare_for_terms(self, tokenizer: Any, marked: list[str], denied: list[str]) -> Any:
        """Get ready to learn a user's terms, and freeze what should not move. Gives the tokenizer to go on with."""
        if marked:
            longest = int(tokenizer.featurizer.encode_texts(marked).lengths.max()) - 2
            self.config.max_phrase_length = max(self.config.max_phrase_length, min(longest, _LONGEST_PHRASE))
        return tokenizer

    def own_word_weights(self) -> list[nn.Parameter]:
        """The weights whose rows each belong to one word, so that what they learn changes no other word."""
        return []
