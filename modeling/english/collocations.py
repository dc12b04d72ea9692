"""Word and bigram counts, and the features made of them: equations 7 to 9 of Pei, Sun and Xu."""

import torch
from torch import Tensor, nn

from ..layers.count_table import CountTable, hash_pair, shift

_BINS = 24
# No word hashes to zero, so the first row of the word table holds the number of tokens.
_TOTAL_KEY = 0


class Collocations(nn.Module):
    """Real values are binned by whole natural logs. A word or bigram that the table lacks has a bin of its own."""

    def __init__(self, *, num_bigrams: int) -> None:
        super().__init__()
        self.num_bigrams = num_bigrams
        self.words = CountTable(columns=1)
        self.bigrams = CountTable(columns=2)  # uses, embedding row

    @property
    def feature_ranges(self) -> dict[str, int]:
        return dict.fromkeys(
            ("max_pmi", "min_pmi", "forward_bigram_count", "backward_bigram_count", "frequency"), _BINS
        )

    def count(self, word_hashes: Tensor, *, max_bigrams: int) -> None:
        """Fill the tables from the hashes of a corpus's tokens, end to end. What occurs once is left out."""

        def commonest(hashes: Tensor) -> list[list[int]]:
            keys, counts = hashes.unique(return_counts=True)
            order = counts.argsort(descending=True, stable=True)[: int((counts > 1).sum())]
            return torch.stack([keys[order], counts[order]], dim=1).tolist()

        self.words.fill({_TOTAL_KEY: (len(word_hashes),)} | {key: (count,) for key, count in commonest(word_hashes)})
        bigrams = commonest(hash_pair(word_hashes[:-1], word_hashes[1:]))[:max_bigrams]
        self.bigrams.fill(
            {
                key: (count, rank if rank <= self.num_bigrams else 0)
                for rank, (key, count) in enumerate(bigrams, start=1)
            }
        )

    def features(self, word_hashes: Tensor) -> dict[str, Tensor]:
        """An id (batch, time) for each feature. As in the paper, a token's forward bigram ends with it."""
        log_total = self.words.values[0, 0].clamp(min=1).log()
        word_uses = self.words(word_hashes)[..., 0] * (word_hashes != _TOTAL_KEY)
        log_word = word_uses.clamp(min=1).log()
        next_uses, next_bigram = self.bigrams(hash_pair(word_hashes, shift(word_hashes, 1))).unbind(-1)
        log_next = next_uses.clamp(min=1).log()
        seen_next = next_uses > 0
        next_pmi = _bin(log_next + log_total - log_word - shift(log_word, 1) + _BINS / 3, seen_next)
        previous_pmi = shift(next_pmi, -1)
        return {
            "forward_bigram": shift(next_bigram, -1),
            "backward_bigram": next_bigram,
            "max_pmi": torch.maximum(previous_pmi, next_pmi),
            "min_pmi": torch.minimum(previous_pmi, next_pmi),
            "forward_bigram_count": _bin(log_word - shift(log_next, -1), shift(seen_next, -1)),
            "backward_bigram_count": _bin(log_word - log_next, seen_next),
            "frequency": _bin(log_word, word_uses > 0),
        }


def _bin(values: Tensor, known: Tensor) -> Tensor:
    return (values.round().long() + 1).clamp(1, _BINS - 1) * known
