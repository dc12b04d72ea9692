"""Trains and scores the POS tagger that an English checkpoint carries."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import TrainingArguments

from ...modeling.english.pos_tagger import PosTagger
from ...modeling.layers.bio import IGNORED_LABEL
from ...modeling.text.encoded_texts import EncodedTexts, Integers
from ...modeling.tokenization import FeatureTokenizer
from ...spans import Row
from ..batches import Examples
from ..side_model import train_side_model

_INPUTS = ("word_hashes", "char_ids", "shape_ids")


def train_pos_tagger(
    tagger: PosTagger,
    tokenizer: FeatureTokenizer,
    tags: Sequence[str],
    sentences: Sequence[Row],
    *,
    epochs: int,
    like: TrainingArguments,
) -> None:
    """Count the tagger's tables, train it on the device and with the seed of `like`, and freeze it."""
    encoded = _encode(tokenizer, tags, sentences)
    pairs = zip(encoded.inputs["word_hashes"].tolist(), encoded.inputs["labels"].tolist(), strict=True)
    tagger.count((word, tag) for word, tag in pairs if tag != IGNORED_LABEL)
    settings = {"num_train_epochs": epochs, "per_device_train_batch_size": 64, "learning_rate": 1e-2}
    train_side_model(tagger, _ZeroPadded(encoded), like, **settings)
    tagger.requires_grad_(False).eval().cpu()


@torch.no_grad()
def pos_accuracy(
    tagger: PosTagger, tokenizer: FeatureTokenizer, tags: Sequence[str], sentences: Sequence[Row]
) -> float:
    """The share of the treebank's words whose tag is right, from raw text.

    A word gets the tag of the token that it starts in, so a word that we don't split off, such as "n't", is wrong.
    """
    encoded = tokenizer.encode_texts([sentence["text"] for sentence in sentences])
    device = tagger.words.weight.device
    right = []
    for index, sentence in enumerate(sentences):
        row = encoded.row(index)
        logits = tagger(*(torch.tensor(row[name][None], device=device) for name in _INPUTS))["logits"]
        predicted = [[None, *tags][tag] for tag in logits[0].argmax(-1).tolist()]
        starts = [start for start, _ in encoded.offsets[index][1:-1]]
        right += [predicted[bisect_right(starts, word["start"])] == word["type"] for word in sentence["spans"]]
    return sum(right) / len(right)


def _encode(tokenizer: FeatureTokenizer, tags: Sequence[str], sentences: Sequence[Row]) -> EncodedTexts:
    """Give each token the tag of the treebank word that it starts in."""
    encoded = tokenizer.encode_texts([sentence["text"] for sentence in sentences])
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


class _ZeroPadded(Examples):
    """The POS tagger takes no mask: it knows padding by a hash of zero."""

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        batch = super().batch(rows)
        batch["word_hashes"] = batch["word_hashes"] * batch.pop("attention_mask")
        return batch
