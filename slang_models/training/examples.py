"""Turns labelled rows into a tagger's training examples, and examples into batches."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..modeling.layers.bio import IGNORED_LABEL, BioScheme
from ..modeling.layers.word_list import WordLists
from ..modeling.tagger import TaggerPreTrainedModel
from ..modeling.tokenization import EncodedTexts, FeatureTokenizer
from ..spans import Row, spans_to_tags
from .augmentation import add_asides, add_lead_ins, recase

Example = dict[str, Tensor]
FOLDS = 10


@dataclass
class Views:
    """How training rows become an epoch's examples.

    Args:
        count: How many copies of the rows an epoch has, each with its own folds and changes of case.
        recased_share: The share of rows in a view whose case is changed.
        aside_share: The share of written rows with one span that get a second, such as "lol", at one end.
        lead_in_share: The share of rows that get other text in front.
        hidden_share: The share of slang forms that a fold's word lists lack, which teaches the model to find new slang.
        repeats: How many times a view holds each row of a `source`, where that isn't once.
    """

    count: int = 1
    recased_share: float = 0.0
    aside_share: float = 0.0
    lead_in_share: float = 0.0
    hidden_share: float = 0.0
    repeats: Mapping[str, int] = field(default_factory=dict)

    def examples(
        self, rows: Sequence[Row], model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, generator: random.Random
    ) -> list[Example]:
        """Also leaves the model's word lists counted on all the rows."""
        word_lists = [module for module in model.modules() if isinstance(module, WordLists) and len(module)]
        examples = []
        for _ in range(self.count):
            changed = recase(add_asides(rows, self.aside_share, generator), self.recased_share, generator)
            view = encode_rows(changed, tokenizer, model.config.label2id)
            for lists in word_lists:
                cross_fit_word_lists(lists, view, model.scheme, generator, self.hidden_share)
            # Rows are repeated and joined after cross-fitting, or they would find their own copies in the lists.
            for row, example in zip(rows, view, strict=True):
                examples += [example] * self.repeats.get(row.get("source", ""), 1)
        for lists in word_lists:
            fit_word_lists(lists, encode_rows(rows, tokenizer, model.config.label2id), model.scheme)
        return add_lead_ins(examples, self.lead_in_share, model.scheme.outside, generator)


def to_examples(encoded: EncodedTexts, labels: Iterable[list[int]]) -> list[Example]:
    return [
        {name: torch.from_numpy(values) for name, values in encoded.row(index).items()} | {"labels": torch.tensor(own)}
        for index, own in enumerate(labels)
    ]


def encode_rows(rows: Sequence[Row], tokenizer: FeatureTokenizer, label2id: Mapping[str, int]) -> list[Example]:
    encoded = tokenizer.encode_texts([row["text"] for row in rows])
    pairs = zip(rows, encoded.offsets, strict=True)
    return to_examples(encoded, (spans_to_tags(row["spans"], offsets, label2id) for row, offsets in pairs))


def collate(examples: Sequence[Example]) -> Example:
    return {
        name: pad_sequence(
            [example[name] for example in examples],
            batch_first=True,
            padding_value=IGNORED_LABEL if name == "labels" else 0,
        )
        for name in examples[0]
    }


def fit_word_lists(word_lists: WordLists, examples: Sequence[Example], scheme: BioScheme) -> None:
    spans = _token_spans(torch.cat([example["labels"] for example in examples]), scheme)
    word_lists.fit(_end_to_end(examples, word_lists), spans)


def cross_fit_word_lists(
    word_lists: WordLists,
    examples: Sequence[Example],
    scheme: BioScheme,
    generator: random.Random,
    hidden_share: float = 0.0,
) -> None:
    """Give each example the features of lists counted on the other folds, as unseen text will get them."""
    shuffled = generator.sample(examples, len(examples))
    forms = [_slang_forms(example, next(iter(word_lists)), scheme) if hidden_share else set() for example in shuffled]
    distinct_forms = sorted(set().union(*forms))
    for fold in range(min(FOLDS, len(shuffled))):
        hidden = {form for form in distinct_forms if generator.random() < hidden_share}
        counted = [example for at, example in enumerate(shuffled) if at % FOLDS != fold and not forms[at] & hidden]
        fit_word_lists(word_lists, counted, scheme)
        held_out = shuffled[fold::FOLDS]
        features = word_lists({name: values[None] for name, values in _end_to_end(held_out, word_lists).items()})[0]
        for example, rows in zip(held_out, features.split([len(item["labels"]) for item in held_out]), strict=True):
            example["word_list_features"] = rows


def _token_spans(labels: Tensor, scheme: BioScheme) -> list[tuple[int, int]]:
    spans = scheme.find_spans(labels.masked_fill(labels == IGNORED_LABEL, scheme.outside)[None])
    return list(zip(spans.first.tolist(), spans.last.tolist(), strict=True))


def _slang_forms(example: Example, name: str, scheme: BioScheme) -> set[tuple[int, ...]]:
    hashes = example[name].tolist()
    return {tuple(hashes[first : last + 1]) for first, last in _token_spans(example["labels"], scheme)}


def _end_to_end(examples: Sequence[Example], word_lists: WordLists) -> Example:
    return {name: torch.cat([example[name] for example in examples]) for name in word_lists}
