"""Trains and scores the POS tagger that an English checkpoint carries."""

from bisect import bisect_right
from collections.abc import Sequence

import torch
from transformers import TrainingArguments

from ..modeling.english.pos_tagger import PosTagger
from ..modeling.layers.bio import IGNORED_LABEL
from ..modeling.tokenization import FeatureTokenizer
from ..spans import Row
from .examples import Example, collate, to_examples
from .side_model import train_side_model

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
    examples = _encode(tokenizer, tags, sentences)
    tagger.count(
        (word, tag)
        for example in examples
        for word, tag in zip(example["word_hashes"].tolist(), example["labels"].tolist(), strict=True)
        if tag != IGNORED_LABEL
    )
    train_side_model(
        tagger,
        examples,
        collate,
        like,
        num_train_epochs=epochs,
        per_device_train_batch_size=max(64 // like.world_size, 1),
        learning_rate=1e-2,
        train_sampling_strategy="group_by_length",
    )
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


def _encode(tokenizer: FeatureTokenizer, tags: Sequence[str], sentences: Sequence[Row]) -> list[Example]:
    """Give each token the tag of the treebank word that it starts in."""
    encoded = tokenizer.encode_texts([sentence["text"] for sentence in sentences])
    labels = []
    for sentence, offsets in zip(sentences, encoded.offsets, strict=True):
        words = sentence["spans"]
        starts = [word["start"] for word in words]
        labels.append(
            [
                tags.index(words[bisect_right(starts, start) - 1]["type"]) + 1 if end > start else IGNORED_LABEL
                for start, end in offsets
            ]
        )
    return to_examples(encoded, labels)
