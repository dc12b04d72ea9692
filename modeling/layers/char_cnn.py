"""The character CNN of section 3.5 of Pei, Sun and Xu."""

from torch import Tensor, nn
from torch.nn.functional import linear, pad

from .distinct import for_distinct_words


class CharCnn(nn.Module):
    """Encodes a word's spelling."""

    def __init__(self, *, num_chars: int, char_size: int, output_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(num_chars, char_size)
        self.convolution = nn.Conv1d(char_size, output_size, kernel_size=3, padding=1)

    def forward(self, char_ids: Tensor) -> Tensor:
        """Map (..., width) to (..., output_size)."""
        return for_distinct_words(self._encode, char_ids)

    def _encode(self, words: Tensor) -> Tensor:
        # As a matrix product, so small a convolution is several times faster.
        trigrams = pad(self.embedding(words), (0, 0, 1, 1)).unfold(1, 3, 1).flatten(2)
        return linear(trigrams, self.convolution.weight.flatten(1), self.convolution.bias).amax(1).tanh()
