"""What the configs of all the models, and of all the taggers, share."""

import os
from typing import Any, ClassVar

from transformers import PreTrainedConfig

from .remote_code import remote_name, write_remote_module
from .text.bio import SPAN_TYPES, bio_labels, labels_of
from .text.featurizer import BOUNDARY_ID, PAD_ID
from .text.versions import FORMAT_VERSION, check_format_version
from .text.windows import check_window


def set_labels(config: PreTrainedConfig, labels: list[str]) -> None:
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: index for index, label in enumerate(labels)}


class VersionedConfig(PreTrainedConfig):
    """
    Args:
        format_version: Lets an older release refuse a newer checkpoint instead of misreading it.
        table_sizes: The number of rows in each count table, by module name. The model keeps it up to date.
    """

    format_version: int = FORMAT_VERSION
    table_sizes: dict[str, int] | None = None
    pad_token_id: int = PAD_ID
    bos_token_id: int = BOUNDARY_ID
    eos_token_id: int = BOUNDARY_ID

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version)
        super().__post_init__(**kwargs)

    @property
    def labels(self) -> list[str]:
        return labels_of(self)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        self.auto_map = {"AutoConfig": remote_name(type(self))}
        write_remote_module(save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoConfig") -> None:
        """Loading remote code calls this, and saving would then copy our source files into the checkpoint."""


class TaggerConfig(VersionedConfig):
    """
    Args:
        threshold: Spans that score below it are dropped.
        glossary_weights: What the model's glossary adds to the log-odds of a span: `rarely`, `often` and `always` for
            a term with that use, and `unlisted` for any other span. None for a model that has no glossary.
        first_look: Whether the model has a table of plain words, and finds nothing in a text that has no others.
        window_size: The most tokens that the encoder reads at once.
        window_margin: The context, in tokens, that each window shares with the next.
    """

    language: ClassVar[str]
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["hidden_states", "last_hidden_state", "sentence_scores"]

    threshold: float = 0.0
    glossary_weights: dict[str, float] | None = None
    first_look: bool = False
    window_size: int = 64
    window_margin: int = 12
    id2label: dict[int, str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        check_window(self.window_size, self.window_margin)
        self.id2label = self.id2label or dict(enumerate(bio_labels(SPAN_TYPES)))
        self.label2id = {label: int(index) for index, label in self.id2label.items()}
        super().__post_init__(**kwargs)

    @property
    def num_labels(self) -> int:
        return len(self.id2label or ())

    @num_labels.setter
    def num_labels(self, count: int) -> None:
        """The stock names, such as `LABEL_0`, are no tags. With an even count, the last type has only an `I-` tag."""
        if count < 2:
            raise ValueError(f"A tagger needs at least 2 labels, not {count}.")
        if count != self.num_labels:
            labels = bio_labels(f"LABEL_{at}" for at in range(count // 2))
            set_labels(self, [*labels[: count - 1], labels[-1]])
