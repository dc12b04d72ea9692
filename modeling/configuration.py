"""What the configs of all the models, and of all the taggers, share."""

from typing import Any, ClassVar

from transformers import PreTrainedConfig

from .layers.bio import bio_labels
from .tokenization import BOUNDARY_ID, PAD_ID

FORMAT_VERSION = 1
SPAN_TYPES = ("NEW_WORD", "NEW_SENSE")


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
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this release of slang-models reads "
                f"up to version {FORMAT_VERSION}. Upgrade slang-models to open it."
            )
        super().__post_init__(**kwargs)

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted((self.id2label or {}).items())]


class TaggerConfig(VersionedConfig):
    """
    Args:
        threshold: Spans that score below it are dropped.
        window_size: The most tokens that the encoder reads at once.
        window_margin: The context, in tokens, that each window shares with the next.
    """

    language: ClassVar[str]
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["last_hidden_state", "sentence_scores"]

    threshold: float = 0.0
    window_size: int = 64
    window_margin: int = 12
    id2label: dict[int, str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.window_size <= 2 * self.window_margin:
            raise ValueError("window_size must be more than twice window_margin.")
        self.id2label = self.id2label or dict(enumerate(bio_labels(SPAN_TYPES)))
        self.label2id = {label: int(index) for index, label in self.id2label.items()}
        super().__post_init__(**kwargs)
