"""Trains and scores the POS tagger that an English checkpoint carries."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
import torch
from transformers import TrainingArguments

from ...modeling.english.pos_counts import pos_tagger_inputs
from ...modeling.english.pos_tagger import PosTagger
from ...modeling.layers.tensors import as_tensors
from ...modeling.text.bio import IGNORED_LABEL
from ...modeling.text.encoded_texts import Arrays, EncodedTexts, Integers
from ...modeling.text.featurizer import Featurizer
from ...spans import Row
from ..batches import Examples
from ..side_model import train_side_model

_INPUTS = ("word_hashes", "char_ids", "shape_ids")


def train_pos_tagger(
    tagger: PosTagger,
    featurizer: Featurizer,
    tags: Sequence[str],
    sentences: Sequence[Row],
    *,
    epochs: int,
    like: TrainingArguments,
) -> None:
    """Count the tagger's tables, train it on the device and with the seed of `like`, and freeze it."""
    encoded = _encode(featurizer, tags, sentences)
    pairs = zip(encoded.inputs["word_hashes"].tolist(), encoded.inputs["labels"].tolist(), strict=True)
    tagger.count((word, tag) for word, tag in pairs if tag != IGNORED_LABEL)
    settings = {"num_train_epochs": epochs, "per_device_train_batch_size": 64, "learning_rate": 1e-2}
    train_side_model(tagger, _TaggedWords(encoded, tagger), like, **settings)
    tagger.requires_grad_(False).eval().cpu()


@torch.no_grad()
def pos_accuracy(tagger: PosTagger, featurizer: Featurizer, tags: Sequence[str], sentences: Sequence[Row]) -> float:
    """The share of the treebank's words whose tag is right, from raw text.

    A word gets the tag of the token that it starts in, so a word that we don't split off, such as "n't", is wrong.
    """
    encoded = featurizer.encode_texts([sentence["text"] for sentence in sentences])
    right = []
    for index, sentence in enumerate(sentences):
        inputs = pos_tagger_inputs(encoded.batch(np.array([index])), tagger.word_counts.table)
        logits = tagger(**as_tensors(inputs, tagger.words.weight))["logits"]
        predicted = [[None, *tags][tag] for tag in logits[0].argmax(-1).tolist()]
        starts = [start for start, _ in encoded.offsets[index][1:-1]]
        right += [predicted[bisect_right(starts, word["start"])] == word["type"] for word in sentence["spans"]]
    return sum(right) / len(right)


def _encode(featurizer: Featurizer, tags: Sequence[str], sentences: Sequence[Row]) -> EncodedTexts:
    """Give each token the tag of the treebank word that it starts in."""
    encoded = featurizer.encode_texts([sentence["text"] for sentence in sentences])
    labels = []
    for sentence, offsets in zip(sentences, encoded.offsets, strict=True):
        words = sentence["spans"]
        starts = [word["start"] for word in words]
        labels += [
            tags.index(words[bisect_right(starts, start) - 1]["type"]) + 1 if end > start else IGNORED_LABEL
            for start, end in offsets
        ]
    return EncodedTexts(
        {name: encoded.inputs[name] for name in _INPUTS} | {"labels": np.array(labels)}, encoded.lengths
    )


class _TaggedWords(Examples):
    def __init__(self, encoded: EncodedTexts, tagger: PosTagger) -> None:
        super().__init__(encoded)
        self.words = tagger.word_counts.table

    def batch(self, rows: Integers) -> Arrays:
        batch = super().batch(rows)
        return pos_tagger_inputs(batch, self.words) | {"labels": batch["labels"]}
