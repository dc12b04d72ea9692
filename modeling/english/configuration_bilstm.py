"""Configs of the English BiLSTM-CRF and BiLSTM-MLP."""

from dataclasses import field
from typing import Any, ClassVar

from ..configuration import TaggerConfig

PAPER_FEATURES = (
    "unigram",
    "forward_bigram",
    "backward_bigram",
    "max_pmi",
    "min_pmi",
    "pos",
    "pos_probability",
    "pos_transition",
    "forward_bigram_count",
    "backward_bigram_count",
    "char_cnn",
)
ADDED_FEATURES = ("word_vectors", "shape", "frequency", "dictionary", "word_list")


class SlangBiLstmConfig(TaggerConfig):
    """The encoder's settings. The default features and their sizes are the paper's (figure 2).

    Args:
        features: Any of `PAPER_FEATURES` and `ADDED_FEATURES`. `pos_probability` is the paper's POSp, and
            `pos_transition` its POSt.
        feature_boosting: Whether to weigh the features by equations 10 and 11.
        vocab_size: The size of the tokenizer's vocabulary.
        num_unigrams: How many of the commonest words get a trained vector; the rest share one. None means all.
        num_bigrams: The same for bigrams.
        feature_size: The size of each feature that has no size of its own.
        word_vector_size: The size of the pretrained vectors.
        projection_size: If set, a linear layer brings the features down to it, which makes the LSTM cheaper.
        lstm_size: The size of each direction.
        word_dropout: The share of tokens whose trained unigram and bigram vectors are hidden in training.
        pos_tags: The POS tagger's tags.
        num_pos_words: How many of the commonest words have a vector in the POS tagger.
    """

    language: ClassVar[str] = "en"

    features: list[str] = field(default_factory=lambda: list(PAPER_FEATURES))
    feature_boosting: bool = True
    vocab_size: int = 25_003
    num_unigrams: int | None = None
    num_bigrams: int = 10_000
    unigram_size: int = 32
    bigram_size: int = 20
    feature_size: int = 16
    char_size: int = 16
    char_cnn_size: int = 32
    word_vector_size: int = 96
    max_phrase_length: int = 4
    projection_size: int | None = None
    lstm_size: int = 96
    dropout: float = 0.3
    word_dropout: float = 0.1
    pos_tags: list[str] = field(default_factory=list)
    num_pos_words: int = 8_000
    pos_embedding_size: int = 32
    pos_hidden_size: int = 64

    def __post_init__(self, **kwargs: Any) -> None:
        known = PAPER_FEATURES + ADDED_FEATURES
        if not self.features or not set(self.features) <= set(known):
            raise ValueError(f"features must be one or more of {', '.join(known)}; got {self.features}.")
        super().__post_init__(**kwargs)


class SlangBiLstmCrfConfig(SlangBiLstmConfig):
    model_type = "slang-bilstm-crf"


class SlangBiLstmMlpConfig(SlangBiLstmConfig):
    """
    Args:
        mlp_size: The size of each layer of equations 1 to 3.
    """

    model_type = "slang-bilstm-mlp"

    mlp_size: int = 64
