"""Turns labelled rows into a tagger's training examples, and examples into batches."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..modeling.layers.bio import IGNORED_LABEL, BioScheme
from ..modeling.layers.word_list import WordLists
from ..modeling.tokenization import FeatureTokenizer
from ..spans import spans_to_tags

Example = dict[str, Tensor]
Row = Mapping[str, Any]
FOLDS = 10


def encode_rows(rows: Sequence[Row], tokenizer: FeatureTokenizer, label2id: Mapping[str, int]) -> list[Example]:
    encoded = tokenizer.encode_texts([row["text"] for row in rows])
    return [
        {name: torch.from_numpy(values) for name, values in encoded.row(index).items()}
        | {"labels": torch.tensor(spans_to_tags(row["spans"], encoded.offsets[index], label2id))}
        for index, row in enumerate(rows)
    ]


def collate(examples: Sequence[Example]) -> Example:
    return {
        name: pad_sequence(
            [example[name] for example in examples],
            batch_first=True,
            padding_value=IGNORED_LABEL if name == "labels" else 0,
        )
        for name in examples[0]
    }


def recase(rows: Sequence[Row], share: float, generator: random.Random) -> list[Row]:
    """Change the case of some rows, or of one word in them, so that the model doesn't lean on it."""

    def shout_one_word(text: str) -> str:
        words = text.split(" ")
        chosen = generator.randrange(len(words))
        return " ".join(word.upper() if at == chosen else word for at, word in enumerate(words))

    changes: list[Callable[[str], str]] = [str.lower, str.upper, str.capitalize, shout_one_word, shout_one_word]
    texts = [generator.choice(changes)(row["text"]) if generator.random() < share else row["text"] for row in rows]
    # A few letters, such as ß, change length with their case, which would move the spans.
    return [
        {**row, "text": text} if len(text) == len(row["text"]) else row for row, text in zip(rows, texts, strict=True)
    ]


def fit_word_lists(word_lists: WordLists, examples: Sequence[Example], scheme: BioScheme) -> None:
    labels = torch.cat([example["labels"] for example in examples])
    spans = scheme.find_spans(labels.masked_fill(labels == IGNORED_LABEL, scheme.outside)[None])
    word_lists.fit(_end_to_end(examples, word_lists), list(zip(spans.first.tolist(), spans.last.tolist(), strict=True)))


def cross_fit_word_lists(
    word_lists: WordLists, examples: Sequence[Example], scheme: BioScheme, generator: random.Random
) -> None:
    """Give each example the features of lists counted on the other folds, as unseen text will get them."""
    shuffled = generator.sample(examples, len(examples))
    for fold in range(min(FOLDS, len(shuffled))):
        fit_word_lists(word_lists, [example for at, example in enumerate(shuffled) if at % FOLDS != fold], scheme)
        held_out = shuffled[fold::FOLDS]
        features = word_lists({name: values[None] for name, values in _end_to_end(held_out, word_lists).items()})[0]
        for example, rows in zip(held_out, features.split([len(item["labels"]) for item in held_out]), strict=True):
            example["word_list_features"] = rows


def _end_to_end(examples: Sequence[Example], word_lists: WordLists) -> Example:
    return {name: torch.cat([example[name] for example in examples]) for name in word_lists}
