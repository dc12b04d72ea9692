"""What the configs of all the models, and of all the taggers, share."""

import os
from pathlib import Path
from typing import Any, ClassVar

from transformers import PreTrainedConfig

from .text.bio import SPAN_TYPES, bio_labels, labels_of
from .text.featurizer import BOUNDARY_ID, PAD_ID
from .text.versions import FORMAT_VERSION, check_format_version
from .text.windows import check_window

AUTO_MODULE = "slang_models_auto"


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
        """Also write a module that imports this package, so that `trust_remote_code=True` can stand for the import."""
        name = type(self).__name__
        self.auto_map = {"AutoConfig": f"{AUTO_MODULE}.{name}"}
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        Path(save_directory, f"{AUTO_MODULE}.py").write_text(f"from slang_models.auto import {name}\n")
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
        window_size: The most tokens that the encoder reads at once.
        window_margin: The context, in tokens, that each window shares with the next.
    """

    language: ClassVar[str]
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["last_hidden_state", "sentence_scores"]

    threshold: float = 0.0
    glossary_weights: dict[str, float] | None = None
    window_size: int = 64
    window_margin: int = 12
    id2label: dict[int, str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        check_window(self.window_size, self.window_margin)
        self.id2label = self.id2label or dict(enumerate(bio_labels(SPAN_TYPES)))
        self.label2id = {label: int(index) for index, label in self.id2label.items()}
        super().__post_init__(**kwargs)
