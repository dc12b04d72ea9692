"""The recipe of a classifier."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from ...modeling.hinglish.configuration_lstm import LABELS, HinglishLstmConfig
from ...modeling.hinglish.featurizer import PREPROCESSINGS
from ..recipe import Recipe, build_config, from_settings

EMBEDDINGS = ("glove", "word2vec", "pretrained", "random")
_SEARCHABLE = ("model", "training", "transfer")


@dataclass
class Transfer:
    """
    Args:
        corpus: What the model learns first.
        training: The fields of `TrainingArguments` that differ while it does.
        dense_size: The width between the last two layers, which are then replaced.
        freeze: Whether the rest then stays as it is.
    """

    corpus: str
    training: dict[str, Any] = field(default_factory=dict)
    dense_size: int = 80
    freeze: bool = True


@dataclass
class ClassifierRecipe(Recipe):
    """
    Args:
        corpus: A config of the Hinglish corpus.
        preprocessing: "phonetic" or "paper".
        embeddings: How the word vectors start. "pretrained" reduces the input embeddings of `pretrained_model`.
        embedding_corpora: The configs whose training text gives the vocabulary and vectors. By default, `corpus`.
        model: Fields of `HinglishLstmConfig`.
        training: Fields of `TrainingArguments`. `weight_decay` is an L2 penalty under Adam.
        transfer: Fields of `Transfer`.
        grid: Values to try, by names such as `training.learning_rate`. The best validation macro-F1 is kept.
        repeats: How many times an epoch holds each row of a `source`, where that isn't once.
        label_weights: Factors on the trained model's probabilities, by label, to favour a rare one.
    """

    corpus: str = "pooled"
    preprocessing: str = "phonetic"
    embeddings: str = "word2vec"
    embedding_epochs: int = 10
    embedding_corpora: list[str] = field(default_factory=list)
    pretrained_model: str = "FacebookAI/roberta-base"
    transfer: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[Any]] = field(default_factory=dict)
    repeats: dict[str, int] = field(default_factory=dict)
    label_weights: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, known in (("preprocessing", PREPROCESSINGS), ("embeddings", EMBEDDINGS)):
            if getattr(self, name) not in known:
                raise ValueError(f"The recipe's {name} must be one of {', '.join(known)}, not {getattr(self, name)}.")
        if wrong := [name for name in self.grid if name.partition(".")[0] not in _SEARCHABLE or "." not in name]:
            raise ValueError(f"The grid can vary settings of {', '.join(_SEARCHABLE)}, not {', '.join(wrong)}.")
        if not self.label_weights.keys() <= set(LABELS) or min(self.label_weights.values(), default=1) <= 0:
            raise ValueError(f"The recipe's label_weights must be positive, and for {', '.join(LABELS)}.")
        self.model_config()
        self.first_stage()

    def model_config(self) -> HinglishLstmConfig:
        return build_config(HinglishLstmConfig, self.model)

    def first_stage(self) -> Transfer | None:
        return from_settings(Transfer, self.transfer, "The recipe's transfer") if self.transfer else None

    def weights(self) -> list[float]:
        return [self.label_weights.get(label, 1.0) for label in LABELS]

    def corpora(self) -> list[str]:
        return list(dict.fromkeys([self.corpus, *self.embedding_corpora, self.transfer.get("corpus", self.corpus)]))

    def candidates(self) -> Iterator[tuple[dict[str, Any], "ClassifierRecipe"]]:
        """Each point of the grid, and this recipe at that point."""
        for values in product(*self.grid.values()):
            point = dict(zip(self.grid, values, strict=True))
            sections = {section: dict(getattr(self, section)) for section in _SEARCHABLE}
            for name, value in point.items():
                section, _, setting = name.partition(".")
                sections[section][setting] = value
            yield point, replace(self, grid={}, **sections)  # type: ignore[arg-type]
