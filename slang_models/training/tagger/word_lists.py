"""Counts a tagger's word lists, and cross-fits them so that no training row finds its own labels there."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.bio import IGNORED_LABEL, TokenSpans
from ...modeling.text.count_table import CountTable, Tables
from ...modeling.text.encoded_texts import EncodedTexts, Flags, Integers
from ...modeling.text.hashing import hash_pair, hash_phrases
from ...modeling.text.word_lists import FEATURES_PER_LIST, match_word_lists

FOLDS = 10


def word_lists_of(model: Any) -> dict[str, CountTable]:
    """By the input that each one reads. A transformer has none."""
    stored = model.word_lists() if isinstance(model, TaggerPreTrainedModel) else {}
    return {name: own.table for name, own in stored.items()}


def features_of(word_lists: Tables, max_length: int, encoded: EncodedTexts, tokens: Integers) -> NDArray[np.float16]:
    hashes = [encoded.inputs[name][None, tokens] for name in word_lists]
    return match_word_lists(list(word_lists.values()), hashes, max_length)[0].astype(np.float16)


def phrase_keys(terms: EncodedTexts, name: str) -> Iterator[tuple[int, int, int]]:
    """For each of `terms` that has tokens: its place, its key in the word list that reads `name`, and its length."""
    for index in range(len(terms.lengths)):
        if hashes := terms.row(index)[name][1:-1].tolist():
            yield index, reduce(hash_pair, hashes), len(hashes)


def overturn(model: TaggerPreTrainedModel, terms: EncodedTexts) -> None:
    """Count each use of `terms` as a span as another use. A phrase that is never a span has no counts."""
    for name, stored in model.word_lists().items():
        keys, counts = (table := stored.table).keys, table.values
        for _, key, length in phrase_keys(terms, name):
            found = keys == key
            counts[found] = (0, counts[found].sum() if length == 1 else 0)
        stored.table = table


class Tally:
    """Every use, in a labelled corpus, of each token and of each phrase that is ever a span.

    Args:
        known: Counts to add to.
        fewest_uses: What is never a span is left out unless it has this many uses.
    """

    def __init__(
        self, model: TaggerPreTrainedModel, encoded: EncodedTexts, *, known: Tables | None = None, fewest_uses: int = 1
    ) -> None:
        self.model, self.encoded, self.fewest_uses = model, encoded, fewest_uses
        self.max_length, labels = model.config.max_phrase_length, encoded.inputs["labels"]
        spans = model.scheme.find_spans(np.where(labels == IGNORED_LABEL, model.scheme.outside, labels), encoded.starts)
        self.row_of_token = np.arange(len(encoded.lengths)).repeat(encoded.lengths)
        self.uses = {
            name: _Uses(encoded.inputs[name].astype(np.int64), spans, self.max_length, (known or {}).get(name))
            for name in model.word_lists()
        }

    def tables(self, counted_rows: Flags) -> dict[str, CountTable]:
        return {name: uses.table(counted_rows[self.row_of_token], self.fewest_uses) for name, uses in self.uses.items()}

    def fill(self) -> None:
        """Count all the rows into the model's lists."""
        tables = self.tables(np.ones(len(self.encoded.lengths), bool))
        for name, stored in self.model.word_lists().items():
            stored.table = tables[name]

    def cross_fit(
        self, generator: np.random.Generator, hidden_share: float = 0.0, whole: EncodedTexts | None = None
    ) -> NDArray[np.float16]:
        """Each token's features from lists counted on the other folds, as unseen text will get them.

        Args:
            hidden_share: The share of slang forms whose rows a fold's lists lack.
            whole: The rows to give features for, if only some of their words are counted.
        """
        whole = whole or self.encoded
        folds = generator.permutation(len(self.encoded.lengths)) % FOLDS
        forms = next(iter(self.uses.values()))
        features = np.zeros((whole.lengths.sum(), len(self.uses) * FEATURES_PER_LIST), np.float16)
        for fold in range(min(FOLDS, len(folds))):
            counted = folds != fold
            hidden = generator.random(len(forms.keys)) < hidden_share
            counted[self.row_of_token[forms.tokens[forms.is_span & hidden[forms.key_ids]]]] = False
            tokens = whole.tokens_of(np.flatnonzero(folds == fold))
            features[tokens] = features_of(self.tables(counted), self.max_length, whole, tokens)
        return features


class _Uses:
    """For one list: where each use starts, its place in `keys`, and whether it is a whole span."""

    def __init__(self, hashes: Integers, spans: TokenSpans, max_length: int, known: CountTable | None) -> None:
        known = known or CountTable.from_rows({}, 2)
        known_keys, known_counts = known.keys[:-1], known.values[:-1]
        phrases, fits = hash_phrases(hashes, max_length), spans.lengths <= max_length
        is_span = np.zeros(phrases.shape, bool)
        is_span[spans.lengths[fits] - 1, spans.first[fits]] = True
        wanted = np.union1d(phrases[is_span], known_keys[known_counts[:, 0] > 0])
        is_wanted = CountTable.from_sorted(wanted, np.ones((len(wanted), 1), bool))
        listed = np.array([np.ones(len(hashes), bool), *(is_wanted(longer)[:, 0] for longer in phrases[1:])])
        reach, self.tokens = listed.nonzero()
        self.is_span = is_span[listed]
        self.keys, key_ids = np.unique(np.concatenate([known_keys, phrases[listed]]), return_inverse=True)
        known_ids, self.key_ids = np.split(key_ids, [len(known_keys)])
        self.known, self.is_token = np.zeros((len(self.keys), 2), np.int64), np.zeros(len(self.keys), bool)
        self.known[known_ids], self.is_token[self.key_ids[reach == 0]] = known_counts, True

    def table(self, counted_tokens: Flags, fewest_uses: int) -> CountTable:
        cells = (2 * self.key_ids + ~self.is_span)[counted_tokens[self.tokens]]
        counts = self.known + np.bincount(cells, minlength=2 * len(self.keys)).reshape(-1, 2)
        # A phrase that is a span in no counted row must go, or its presence would give the other rows' labels away.
        kept = (counts[:, 0] > 0) | (self.is_token & (counts[:, 1] >= fewest_uses)) | self.known.any(1)
        return CountTable.from_sorted(self.keys[kept], counts[kept])
