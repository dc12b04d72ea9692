"""Finds the words that a trained tagger all but never takes for slang, for its first look."""

from collections.abc import Sequence

import numpy as np

from ...inference.batching import chunks
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.count_table import CountTable
from ...modeling.text.encoded_texts import ranges
from ...modeling.text.featurizer import Featurizer

_HIGHEST_MEAN_CHANCE = 0.03


def find_plain_words(model: TaggerPreTrainedModel, featurizer: Featurizer, texts: Sequence[str]) -> CountTable:
    """Uses inside the glossary's terms don't count, since a text that has one is read in any case."""
    hashes, chances = [], []
    for encoded in map(featurizer.encode_texts, chunks(texts)):
        is_free = np.ones(encoded.lengths.sum(), bool)
        is_free[ranges(*model.matches(encoded)[:2])] = False
        hashes.append(encoded.inputs["word_hashes"][is_free])
        chances.append(1 - model.decode(encoded, thorough=True).probabilities[is_free, model.scheme.outside])
    words, places, uses = np.unique(np.concatenate(hashes), return_inverse=True, return_counts=True)
    plain = words[np.bincount(places, np.concatenate(chances)) <= _HIGHEST_MEAN_CHANCE * uses]
    return CountTable.from_sorted(plain, np.ones((len(plain), 1), np.uint8))
