"""Labelled posts as the model's inputs and targets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...modeling.abuse.featurizer import MARKS, AbuseFeaturizer
from ...modeling.text.seen_text import as_given
from ...spans import Row
from ..batches import Examples, compact

UNKNOWN_TYPE = -1


class Post(NamedTuple):
    """Its spellings, and the type of each: 0 for no harm, a place among the model's from 1, or `UNKNOWN_TYPE`."""

    words: list[str]
    types: list[int]
    label: int


def read_post(row: Row, label: int, featurizer: AbuseFeaturizer, span_types: Sequence[str]) -> Post:
    words = featurizer.words(row["text"])
    offsets, types = as_given(row["text"], [word[:2] for word in words]), [0] * len(words)
    for span in row.get("spans", ()):
        own = 1 + span_types.index(span["type"]) if span["type"] in span_types else UNKNOWN_TYPE
        for at, (start, end) in enumerate(offsets):
            if start < span["end"] and span["start"] < end and words[at][2] not in MARKS:
                types[at] = own
    return Post([word for _, _, word in words], types, label)


def as_examples(posts: Sequence[Post], featurizer: AbuseFeaturizer, num_types: int) -> Examples:
    encoded = featurizer.encode_spellings(post.words for post in posts)
    types = np.fromiter((own for post in posts for own in (0, *post.types, 0)), np.int8)
    # The last row, of zeros, is that of `UNKNOWN_TYPE`.
    encoded.inputs["word_labels"] = np.eye(num_types + 2, num_types + 1, dtype=np.float16)[types]
    return Examples(compact(encoded), np.array([post.label for post in posts]))
