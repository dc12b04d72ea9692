"""Turns labelled rows into a tagger's training examples."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...inference.batching import chunks
from ...modeling.text.bio import IGNORED_LABEL
from ...modeling.text.count_table import Tables
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.text.featurizer import TextEncoder
from ...spans import Row, spans_to_tags
from ..batches import compact
from ..privacy import shareable
from .augmentation import add_asides, add_lead_ins, draw_spans, recase
from .distractors import Distractors
from .word_lists import Tally, word_lists_of


@dataclass
class Views:
    """How training rows become an epoch's examples.

    Args:
        count: How many copies of the rows an epoch has, each with its own folds and changes of case.
        recased_share: The share of rows in a view whose case is changed.
        aside_share: The share of written rows with one span that get a second, such as "lol", at one end.
        lead_in_share: The share of rows that get other text in front.
        name_share, emote_share, typo_share: For English, the shares of rows whose hidden names become made-up ones,
            that get a made-up emote, and that get a typo.
        short_share: For English, the share of rows that are cut down to one short clause.
        hidden_share: The share of slang forms that a fold's word lists lack, which teaches the model to find new slang.
        repeats: How many times a view holds each row of a `source`, where that isn't once. A fraction is a chance.
        fewest_uses: A word that is never slang is left out of the word lists unless it has this many uses.
    """

    count: int = 1
    recased_share: float = 0.0
    aside_share: float = 0.0
    lead_in_share: float = 0.0
    name_share: float = 0.0
    emote_share: float = 0.0
    typo_share: float = 0.0
    short_share: float = 0.0
    hidden_share: float = 0.0
    repeats: Mapping[str, float] = field(default_factory=dict)
    fewest_uses: int = 1

    def examples(
        self, rows: Sequence[Row], model: Any, featurizer: TextEncoder, seed: int, known: Tables | None = None
    ) -> EncodedTexts:
        """Also leaves the model's word lists counted on all the rows, on top of the `known` counts."""
        has_word_lists, label2id = bool(word_lists_of(model)), model.config.label2id
        generator, numbers = random.Random(seed), np.random.default_rng(seed)
        repeats = np.array([self.repeats.get(row.get("source", ""), 1) for row in rows])
        views, is_private = [], any(shareable(row) is not row for row in rows)
        changes = self._distractions(rows, generator)
        for _ in range(self.count):
            changed = add_asides(draw_spans(rows, generator), self.aside_share, generator)
            for change, share in changes:
                changed = [change(row) if generator.random() < share else row for row in changed]
            view = encode_rows(recase(changed, self.recased_share, generator), featurizer, label2id)
            if has_word_lists:
                counted = encode_rows(list(map(shareable, changed)), featurizer, label2id) if is_private else view
                tally = Tally(model, counted, known=known, fewest_uses=self.fewest_uses)
                view.inputs["word_list_features"] = tally.cross_fit(numbers, self.hidden_share, view)
            # Rows are repeated and joined after cross-fitting, or they would find their own copies in the lists.
            chosen = np.repeat(np.arange(len(rows)), (repeats + numbers.random(len(rows))).astype(int))
            views.append(add_lead_ins(view, chosen, self.lead_in_share, model.scheme.outside, generator))
        if has_word_lists:
            likeliest = encode_rows(draw_spans(list(map(shareable, rows)), None), featurizer, label2id)
            Tally(model, likeliest, known=known, fewest_uses=self.fewest_uses).fill()
        return EncodedTexts.join(views)

    def _distractions(self, rows: Sequence[Row], generator: random.Random) -> list[tuple[Callable[[Row], Row], float]]:
        if not any(shares := (self.short_share, self.name_share, self.typo_share, self.emote_share)):
            return []
        made = Distractors(rows, generator)
        return list(zip((made.shortened, made.with_names, made.with_typo, made.with_emote), shares, strict=True))


def encode_rows(rows: Sequence[Row], featurizer: TextEncoder, label2id: Mapping[str, int]) -> EncodedTexts:
    """The featurizer's inputs, and `labels`."""
    parts = []
    for some in chunks(rows):
        encoded = featurizer.encode_texts([row["text"] for row in some])
        labels = encoded.inputs["labels"] = np.full(encoded.lengths.sum(), label2id["O"])
        labels[encoded.starts] = labels[encoded.starts + encoded.lengths - 1] = IGNORED_LABEL
        for index, row in enumerate(some):
            if row["spans"]:
                encoded.row(index)["labels"][:] = spans_to_tags(row["spans"], encoded.offsets[index], label2id)
        parts.append(compact(encoded))
    return EncodedTexts.join(parts)
