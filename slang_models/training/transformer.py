"""Starts a tagger from any Hugging Face encoder."""

from collections.abc import Sequence

from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from ..modeling.configuration import labels_of, set_labels
from ..modeling.layers.bio import bio_labels, is_bio
from ..modeling.subword_tagger import SubwordTagger, SubwordTokenizer
from ..routing import is_japanese
from ..spans import Row, span_types

TRANSFORMER_DEFAULTS = {"num_train_epochs": 3, "learning_rate": 3e-5, "warmup_steps": 0.06, "weight_decay": 0.01}


def load_transformer(path: str, rows: Sequence[Row]) -> tuple[SubwordTagger, SubwordTokenizer]:
    """A model that already has the span types of `rows` keeps its output layer. Any other gets a new one."""
    config, needed = AutoConfig.from_pretrained(path), bio_labels(span_types(rows))
    old = labels_of(config)
    keeps_head = is_bio(old) and set(needed) <= set(old)
    set_labels(config, old if keeps_head else needed)
    config.language = "ja" if 2 * sum(is_japanese(row["text"]) for row in rows) > len(rows) else "en"
    # Fused attention gains little on short texts, and cuDNN's gives NaN gradients for padded batches of 64 tokens.
    classifier = AutoModelForTokenClassification.from_pretrained(
        path, config=config, dtype="float32", ignore_mismatched_sizes=True, attn_implementation="eager"
    )
    # A word then has the same tokens at the start of a text as elsewhere.
    tokenizer = AutoTokenizer.from_pretrained(path, add_prefix_space=True)
    return SubwordTagger(classifier, tokenizer), SubwordTokenizer(tokenizer)
