"""Reads each abusive term again with only its neighbours, so that polite talk further off can't excuse it."""

from typing import Any

import numpy as np

from ..text.encoded_texts import EncodedTexts, Floats, Integers, ranges
from ..text.featurizer import BOUNDARY_ID
from ..text.terms import Use, find_terms
from .featurizer import STOP_ID
from .matching import CODES_PER_USE

_NEIGHBOURS = 3
# A shorter post is read once, and so is a term whose log-odds are already this high.
_SHORTEST_POST, _SURE = 14, 2


def with_second_looks(scores: Floats, encoded: EncodedTexts, model: Any) -> Floats:
    """Each term's `scores`, (tokens, 1 + types), become those of the reading that finds it more harmful."""
    if encoded.lengths.max() < _SHORTEST_POST:
        return scores
    found = find_terms(model.tables["glossary"], encoded.inputs["word_keys"])
    rows = encoded.starts.searchsorted(found.first, "right") - 1
    is_wanted = (found.uses >= CODES_PER_USE * Use.OFTEN) & (encoded.lengths[rows] >= _SHORTEST_POST)
    found = found.take(is_wanted & (_log_odds(scores[found.first]) < _SURE))
    if not len(found.first):
        return scores

    ids = encoded.inputs["input_ids"]
    ends = np.flatnonzero(np.pad((ids == BOUNDARY_ID) | (ids == STOP_ID), 1, constant_values=True)) - 1
    starts = np.maximum(found.first - _NEIGHBOURS, ends[ends.searchsorted(found.first) - 1] + 1)
    stops = np.minimum(found.last + 1 + _NEIGHBOURS, ends[ends.searchsorted(found.last, "right")])
    excerpts = _excerpts(encoded, starts, stops - starts)
    windows = model.windows(excerpts)
    again = windows.join(model.score_windows(windows))[
        ranges(excerpts.starts + 1 + found.first - starts, found.lengths)
    ]

    tokens, odds, scores = ranges(found.first, found.lengths), _log_odds(again), scores.copy()
    # Where terms overlap, the most harmful reading is written last.
    order = odds.argsort()
    order = order[odds[order] > _log_odds(scores[tokens[order]])]
    scores[tokens[order]] = again[order]
    return scores


def _excerpts(encoded: EncodedTexts, starts: Integers, lengths: Integers) -> EncodedTexts:
    """Runs of tokens as texts of their own. The first token of all is a boundary, which they borrow."""
    tokens, edges = ranges(starts - 1, lengths + 2), (lengths + 2).cumsum()
    tokens[edges - 1] = tokens[edges - lengths - 2] = 0
    return encoded.take(tokens, lengths + 2)


def _log_odds(scores: Floats) -> Floats:
    return np.logaddexp.reduce(scores[:, 1:], axis=1) - scores[:, 0]
