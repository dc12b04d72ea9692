"""Starts a tagger from any Hugging Face encoder."""

from collections.abc import Sequence

from transformers import AutoModelForTokenClassification, PreTrainedConfig, PreTrainedTokenizerBase

from ...inference.pretrained import load_config, load_model, load_tokenizer
from ...modeling.configuration import set_labels
from ...modeling.japanese.language import has_japanese
from ...modeling.subword_tagger import SubwordTagger
from ...modeling.text.bio import SPAN_TYPES, bio_labels, is_bio, labels_of
from ...spans import Row, span_types

TRANSFORMER_DEFAULTS = {"num_train_epochs": 3, "learning_rate": 3e-5, "warmup_steps": 0.06, "weight_decay": 0.01}


def main_language(rows: Sequence[Row]) -> str:
    return "ja" if 2 * sum(has_japanese(row["text"]) for row in rows) > len(rows) else "en"


def continues(config: PreTrainedConfig, rows: Sequence[Row]) -> bool:
    """Whether a model already tags slang, or what `rows` mark, and so has something to keep."""
    labels = labels_of(config)
    types = {label[2:] for label in labels if label != "O"}
    return is_bio(labels) and (not types.isdisjoint([*SPAN_TYPES, *span_types(rows)]) or not span_types(rows))


def load_transformer(path: str, rows: Sequence[Row]) -> tuple[SubwordTagger, PreTrainedTokenizerBase]:
    """A model that `continues` keeps its output layer, and any new types join it. Any other gets a new one."""
    config, needed = load_config(path), bio_labels(span_types(rows))
    old = labels_of(config) if continues(config, rows) else []
    set_labels(config, list(dict.fromkeys([*old, *needed])))
    config.language = main_language(rows)
    # Fused attention gains little on short texts, and cuDNN's gives NaN gradients for padded batches of 64 tokens.
    settings = {"dtype": "float32", "attn_implementation": "eager", "ignore_mismatched_sizes": True}
    classifier = load_model(AutoModelForTokenClassification, path, new_head=not old, config=config, **settings)
    if 0 < len(old) < config.num_labels:
        weights = classifier.state_dict()
        for name, weight in load_model(AutoModelForTokenClassification, path).state_dict().items():
            weights[name][: len(weight)] = weight
    # A word then has the same tokens at the start of a text as elsewhere.
    tokenizer = load_tokenizer(path, add_prefix_space=True)
    return SubwordTagger(classifier, tokenizer), tokenizer
