"""Finds the words that a trained tagger all but never takes for slang, for its first look."""

from collections.abc import Sequence

import numpy as np

from ...inference.batching import chunks
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.count_table import CountTable
from ...modeling.text.encoded_texts import ranges
from ...modeling.text.featurizer import Featurizer
from ...modeling.text.first_look import PLAIN, PLAIN_EVEN_AS_A_TERM, is_rare_word

_HIGHEST_MEAN_CHANCE, _FEWEST_USES_AS_A_TERM = 0.03, 100


def find_plain_words(model: TaggerPreTrainedModel, featurizer: Featurizer, texts: Sequence[str]) -> CountTable:
    """Uses inside the glossary's terms don't count, since a text that has one is read, unless it is a rare word."""
    columns = []
    for encoded in map(featurizer.encode_texts, chunks(texts)):
        matches, probabilities = model.matches(encoded), model.decode(encoded, thorough=True).probabilities
        is_rare, (is_term, is_inside) = is_rare_word(matches), np.zeros((2, len(probabilities)), bool)
        is_term[matches.first[is_rare]] = is_inside[ranges(*matches.take(~is_rare)[:2])] = True
        chances, is_span = 1 - probabilities[:, model.scheme.outside], probabilities.argmax(1) != model.scheme.outside
        columns.append([own[~is_inside] for own in (encoded.inputs["word_hashes"], chances, is_term, is_span)])
    hashes, *of_uses = map(np.concatenate, zip(*columns, strict=True))
    words, places, uses = np.unique(hashes, return_inverse=True, return_counts=True)
    total_chance, as_term, as_span = (np.bincount(places, own) for own in of_uses)
    plainness = np.where((as_term >= _FEWEST_USES_AS_A_TERM) & (as_span == 0), PLAIN_EVEN_AS_A_TERM, PLAIN)
    is_plain = total_chance <= _HIGHEST_MEAN_CHANCE * uses
    return CountTable.from_sorted(words[is_plain], plainness[is_plain, None].astype(np.uint8))
