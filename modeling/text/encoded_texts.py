"""The tokens of many texts, as arrays from which batches are cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Offsets = list[tuple[int, int]]
Integers = NDArray[np.int64]


@dataclass
class EncodedTexts:
    """The tokens of many texts, end to end: each input is (tokens, ...), and text `i` starts at `starts[i]`."""

    inputs: dict[str, NDArray[Any]]
    lengths: Integers
    offsets: Sequence[Offsets] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.starts = self.lengths.cumsum() - self.lengths

    def row(self, index: int) -> dict[str, Integers]:
        tokens = slice(self.starts[index], self.starts[index] + self.lengths[index])
        return {name: values[tokens] for name, values in self.inputs.items()}

    def tokens_of(self, rows: Integers) -> Integers:
        """Where the tokens of some texts are, in the order of `rows`."""
        lengths = self.lengths[rows]
        return np.arange(lengths.sum()) + np.repeat(self.starts[rows] - lengths.cumsum() + lengths, lengths)

    def take(self, tokens: Integers, lengths: Integers) -> "EncodedTexts":
        return EncodedTexts({name: values.take(tokens, axis=0) for name, values in self.inputs.items()}, lengths)

    @staticmethod
    def join(parts: Sequence["EncodedTexts"]) -> "EncodedTexts":
        inputs = {name: np.concatenate([part.inputs[name] for part in parts]) for name in parts[0].inputs}
        return EncodedTexts(inputs, np.concatenate([part.lengths for part in parts]))

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        """The model's inputs for some of the texts. What stands at masked positions is arbitrary."""
        if len(rows) == 1:
            alone = {name: values[None] for name, values in self.row(rows[0]).items()}
            return {"attention_mask": np.ones((1, self.lengths[rows[0]]), bool), **alone}
        positions = np.arange(self.lengths[rows].max())
        mask = positions < self.lengths[rows, None]
        tokens = (self.starts[rows, None] + positions) * mask
        return {"attention_mask": mask, **{name: values.take(tokens, axis=0) for name, values in self.inputs.items()}}


class LazyOffsets(Sequence[Offsets]):
    """Finds a text's offsets when they are asked for, which for most texts is never."""

    def __init__(self, texts: Sequence[str], splitter: Tokenizer) -> None:
        self.texts, self.splitter = texts, splitter

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: Any) -> Any:
        return self.splitter.encode(self.texts[index]).offsets
