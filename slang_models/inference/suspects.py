"""Words that a tagger takes for slang too faintly to make them spans. Most slang that is new to it is among them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..modeling.text.bio import BioScheme
from ..modeling.text.chain import Decoding
from ..modeling.text.encoded_texts import EncodedTexts
from .results import FoundSpan

LOWEST_SCORE = 0.02


def find_suspects(
    texts: Sequence[str], encoded: EncodedTexts, decoding: Decoding, scheme: BioScheme
) -> Iterator[tuple[int, FoundSpan]]:
    """Each with the number of its text. A suspect is a run of tokens outside the spans, less its far fainter ends."""
    chances = 1 - decoding.probabilities[:, scheme.outside]
    is_suspect = (chances >= LOWEST_SCORE) & (decoding.tags == scheme.outside)
    # A text starts and ends with a boundary, so no run joins two.
    firsts, ends = np.flatnonzero(np.diff(is_suspect, prepend=False, append=False)).reshape(-1, 2).T
    # Beside a span, a faint word such as the "it" of "nailed it" is a doubt about where that span ends.
    in_span = np.append(decoding.tags != scheme.outside, False)
    is_apart = ~(in_span[firsts - 1] | in_span[ends])
    firsts, ends = firsts[is_apart], ends[is_apart]
    rows, last_row = encoded.starts.searchsorted(firsts, "right") - 1, -1
    for row, first, end, origin in zip(
        *(own.tolist() for own in (rows, firsts, ends, encoded.starts[rows])), strict=True
    ):
        if row != last_row:
            tokens, last_row = encoded.offsets[row], row
        scores = chances[first:end].tolist()
        least = (best := max(scores)) / 2
        kept = [at for at, score in enumerate(scores, first - origin) if score >= least]
        start, stop = tokens[kept[0]][0], tokens[kept[-1]][1]
        yield row, {"word": texts[row][start:stop], "start": start, "end": stop, "type": "", "score": best}
