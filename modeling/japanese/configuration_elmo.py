"""Configs of the Japanese language model and tagger. The default sizes are the paper's."""

from dataclasses import field
from typing import Any, ClassVar

from ..configuration import TaggerConfig, VersionedConfig

LEVELS = ("word", "character")
COMBINATIONS = ("sum", "concatenation")
PAPER_FEATURES = ("characters", "elmo")
ADDED_FEATURES = ("word_list", "dictionary", "segmentation")


class JointEmbeddingsConfig(VersionedConfig):
    """The settings that a tagger takes over from its language model.

    Args:
        vocab_size, num_words: The number of characters and of words, with the three special tokens.
        embedding_size: The size of the word2vec vectors.
        combination: What ⊕ means in equations 1 and 2: "sum" or "concatenation".
        elmo_size: The size of ELMo's vectors; each direction has half.
    """

    vocab_size: int = 10_000
    num_words: int = 312_000
    embedding_size: int = 200
    combination: str = "sum"
    elmo_size: int = 1024
    dropout: float = 0.1

    def __post_init__(self, **kwargs: Any) -> None:
        if self.combination not in COMBINATIONS:
            raise ValueError(f"combination must be one of {COMBINATIONS}, not {self.combination!r}.")
        if self.elmo_size % 2:
            raise ValueError("elmo_size must be even.")
        super().__post_init__(**kwargs)


SHARED_SETTINGS = ("vocab_size", "num_words", "embedding_size", "combination", "elmo_size")


class SlangElmoConfig(JointEmbeddingsConfig):
    """
    Args:
        num_targets: How many of the commonest words the model predicts. The rest count as one unknown word.
        softmax_cutoffs: Where the adaptive softmax's clusters of ever rarer words start.
    """

    model_type = "slang-ja-elmo"
    language: ClassVar[str] = "ja"
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["hidden_states"]

    num_targets: int = 50_000
    softmax_cutoffs: list[int] = field(default_factory=lambda: [1_000, 5_000])


class SlangElmoCrfConfig(TaggerConfig, JointEmbeddingsConfig):
    """
    Args:
        level: Whether the CRF tags each "word" or each "character".
        features: What joins the word vectors. The paper's baselines are `[]` and `["characters"]`, and its model is
            `["characters", "elmo"]`. `ADDED_FEATURES` has ours.
        feature_size: The size of each added feature.
        max_phrase_length: The longest entry of the word lists, in characters.
        projection_size: If set, a linear layer brings the inputs down to it, which makes the LSTM cheaper.
        lstm_size: The size of each direction of the LSTM under the CRF.
    """

    model_type = "slang-ja-elmo-crf"
    language: ClassVar[str] = "ja"

    level: str = "character"
    features: list[str] = field(default_factory=lambda: list(PAPER_FEATURES))
    feature_size: int = 32
    max_phrase_length: int = 8
    projection_size: int | None = None
    lstm_size: int = 100
    dropout: float = 0.3
    window_size: int = 128
    window_margin: int = 20

    def __post_init__(self, **kwargs: Any) -> None:
        if self.level not in LEVELS:
            raise ValueError(f"level must be one of {LEVELS}, not {self.level!r}.")
        known = PAPER_FEATURES + ADDED_FEATURES
        if not set(self.features) <= set(known):
            raise ValueError(f"features must be among {', '.join(known)}; got {self.features}.")
        super().__post_init__(**kwargs)
