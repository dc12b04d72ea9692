"""The config of the Hinglish classifier. The default sizes are those of the paper's authors."""

from dataclasses import field
from typing import Any, ClassVar

from ..configuration import VersionedConfig

LABELS = ("benign", "abusive", "hate")
POOLINGS = ("last", "max")


class HinglishLstmConfig(VersionedConfig):
    """
    Args:
        num_subwords: If not 0, a word's vector adds those of its character n-grams, hashed into this many buckets.
        pooling: "last" reads the LSTM's last state, as the paper does. "max" reads the largest value of each unit,
            which finds an insult anywhere in a long post, beside the mean of the word vectors.
        dense_sizes: The two dense layers before the output layer.
        window_size: A longer post is read in overlapping windows of this many words, and gets the scores of its least
            benign one, so that padding an insult with harmless text doesn't hide it.
        word_dropout: The share of words that training shows by their n-grams alone.
    """

    model_type = "hinglish-abuse-lstm"
    language: ClassVar[str] = "hi"
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["hidden_states", "last_hidden_state"]

    vocab_size: int = 20_000
    num_subwords: int = 0
    embedding_size: int = 100
    lstm_size: int = 64
    pooling: str = "last"
    dense_sizes: list[int] = field(default_factory=lambda: [64, 32])
    window_size: int = 64
    embedding_dropout: float = 0.4
    lstm_dropout: float = 0.2
    word_dropout: float = 0.0
    id2label: dict[int, str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.pooling not in POOLINGS:
            raise ValueError(f"pooling must be one of {POOLINGS}, not {self.pooling!r}.")
        self.id2label = self.id2label or dict(enumerate(LABELS))
        self.label2id = {label: int(index) for index, label in self.id2label.items()}
        super().__post_init__(**kwargs)
