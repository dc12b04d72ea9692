"""Counts a tagger's word lists, and cross-fits them so that no training row finds its own labels there."""

from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...modeling.layers.bio import IGNORED_LABEL, BioScheme, TokenSpans
from ...modeling.layers.count_table import hash_pair, hash_phrases
from ...modeling.layers.word_list import WordList, WordLists
from ...modeling.text.encoded_texts import EncodedTexts, Integers

FOLDS = 10
_TOKENS_AT_ONCE = 1 << 18
# A word list's keys and counts.
Table = tuple[Tensor, Tensor]


def find_word_lists(model: nn.Module) -> WordLists | None:
    return next((module for module in model.modules() if isinstance(module, WordLists) and len(module)), None)


def tables_of(word_lists: WordLists) -> dict[str, Table]:
    return {
        name: (own.counts.keys[:-1].long(), own.counts.values[:-1].long())
        for name, own in word_lists.by_input().items()
    }


def features_of(word_lists: WordLists, encoded: EncodedTexts, tokens: Integers) -> NDArray[np.float16]:
    inputs = {name: torch.from_numpy(encoded.inputs[name][tokens]).long()[None] for name in word_lists}
    return word_lists(inputs)[0].numpy().astype(np.float16)


def phrase_keys(terms: EncodedTexts, name: str) -> Iterator[tuple[int, int, int]]:
    """For each of `terms` that has tokens: its place, its key in the word list that reads `name`, and its length."""
    for index in range(len(terms.lengths)):
        if hashes := terms.row(index)[name][1:-1].tolist():
            yield index, reduce(hash_pair, hashes), len(hashes)


def overturn(word_lists: WordLists, terms: EncodedTexts) -> None:
    """Count each use of `terms` as a span as another use. A phrase that is never a span has no counts."""
    for name, word_list in word_lists.by_input().items():
        keys, counts = word_list.counts.keys, word_list.counts.values
        for _, key, length in phrase_keys(terms, name):
            found = keys == key
            counts[found] = counts.new_tensor([0, int(counts[found].sum()) if length == 1 else 0])


class Tally:
    """Every use, in a labelled corpus, of each token and of each phrase that is ever a span.

    Args:
        known: Counts to add to.
        fewest_uses: What is never a span is left out unless it has this many uses.
    """

    def __init__(
        self,
        word_lists: WordLists,
        encoded: EncodedTexts,
        scheme: BioScheme,
        *,
        known: Mapping[str, Table] | None = None,
        fewest_uses: int = 1,
    ) -> None:
        self.word_lists, self.encoded, self.fewest_uses = word_lists, encoded, fewest_uses
        labels = torch.from_numpy(encoded.inputs["labels"]).long()
        self.spans = scheme.find_spans(labels.masked_fill(labels == IGNORED_LABEL, scheme.outside)[None])
        self.row_of_token = torch.repeat_interleave(torch.from_numpy(encoded.lengths))
        self.uses = {
            name: _Uses(word_list, torch.from_numpy(encoded.inputs[name]).long(), self.spans, (known or {}).get(name))
            for name, word_list in word_lists.by_input().items()
        }

    def fill(self, counted_rows: NDArray[np.bool_] | None = None) -> None:
        """Count some of the rows, or all of them, into the lists."""
        counted = torch.from_numpy(np.ones(len(self.encoded.lengths), bool) if counted_rows is None else counted_rows)
        for uses in self.uses.values():
            uses.fill(counted[self.row_of_token], self.fewest_uses)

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
        features = np.zeros((whole.lengths.sum(), self.word_lists.num_features), np.float16)
        for fold in range(min(FOLDS, len(folds))):
            counted = folds != fold
            hidden = torch.from_numpy(generator.random(len(forms.keys)) < hidden_share)
            counted[self.row_of_token[forms.tokens[forms.is_span & hidden[forms.key_ids]]].numpy()] = False
            self.fill(counted)
            tokens = whole.tokens_of(np.flatnonzero(folds == fold))
            features[tokens] = features_of(self.word_lists, whole, tokens)
        return features


class _Uses:
    """For one list: where each use starts, its place in `keys`, and whether it is a whole span."""

    def __init__(self, word_list: WordList, hashes: Tensor, spans: TokenSpans, known: Table | None) -> None:
        self.table, length = word_list.counts, word_list.max_length
        known_keys, known_counts = known or (hashes.new_zeros(0), hashes.new_zeros(0, 2))
        phrases = hash_phrases(hashes[None], length)[0]
        fits = spans.last - spans.first < length
        is_span = torch.zeros_like(phrases, dtype=torch.bool)
        is_span[spans.first[fits], (spans.last - spans.first)[fits]] = True
        wanted = torch.cat([phrases[is_span], known_keys[known_counts[:, 0] > 0]]).unique()
        listed = torch.cat([torch.isin(some, wanted) for some in phrases.split(_TOKENS_AT_ONCE)])
        listed[:, 0] = True
        self.tokens, reach = listed.nonzero(as_tuple=True)
        self.is_span = is_span[listed]
        self.keys, key_ids = torch.cat([known_keys, phrases[listed]]).unique(return_inverse=True)
        known_ids, self.key_ids = key_ids.split([len(known_keys), len(self.tokens)])
        self.known = known_counts.new_zeros(len(self.keys), 2).index_copy_(0, known_ids, known_counts)
        self.is_token = torch.zeros_like(self.keys, dtype=torch.bool).index_fill_(0, self.key_ids[reach == 0], True)

    def fill(self, counted_tokens: Tensor, fewest_uses: int) -> None:
        cells = (2 * self.key_ids + ~self.is_span)[counted_tokens[self.tokens]]
        counts = self.known + cells.bincount(minlength=2 * len(self.keys)).view(-1, 2)
        # A phrase that is a span in no counted row must go, or its presence would give the other rows' labels away.
        kept = (counts[:, 0] > 0) | (self.is_token & (counts[:, 1] >= fewest_uses)) | self.known.any(1)
        self.table.fill_sorted(self.keys[kept], counts[kept])
