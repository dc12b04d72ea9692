"""Writes a trained model as a checkpoint folder."""

import copy
from collections.abc import Mapping
from pathlib import Path

import torch
from huggingface_hub import ModelCard, ModelCardData
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .recipe import Recipe

_MEASURES = ("precision", "recall", "f1")


def round_to_half(model: PreTrainedModel) -> None:
    """Make the model compute what its export will, so that scores describe the saved weights."""
    model.half().float()


def export(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path) -> None:
    """Store the weights at half precision, with a config that loads them as float32."""
    stored = copy.deepcopy(model).half()
    stored.save_pretrained(folder)
    stored.config.dtype = torch.float32
    stored.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save_card(model: PreTrainedModel, card: Mapping[str, str], task: str, results: str, folder: Path) -> None:
    metadata = ModelCardData(
        language=model.config.language,
        license=card.get("license", "other"),
        library_name="transformers",
        pipeline_tag=task,
        tags=["slang-models"],
    )
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        f"# {card.get('name', model.config.model_type)}",
        card.get("text", "A model for the slang-models library.").strip(),
        f"## Results\n\n{results}\n",
    ]
    ModelCard("\n\n".join(sections)).save(folder / "README.md")


def write_card(model: PreTrainedModel, recipe: Recipe, scores: Mapping[str, float], folder: Path) -> None:
    groups = [
        key.removeprefix("test_").removesuffix("_f1")
        for key in scores
        if key.startswith("test_") and key.endswith("_f1")
    ]
    lines = [
        f"Percentages on the `{recipe.corpus}` config of the {recipe.language.title()} corpus.\n",
        "| Measure | Validation F1 | Test precision | Test recall | Test F1 |\n|---|---|---|---|---|",
    ]
    for group in groups:
        keys = [f"validation_{group}_f1", *(f"test_{group}_{measure}" for measure in _MEASURES)]
        lines.append(f"| {group} | {' | '.join(f'{100 * scores.get(key, 0):.1f}' for key in keys)} |")
    lines.append(
        "\nOn the forms that training has both as slang and literally, the balanced accuracy on the test split is "
        f"{scores['test_ambiguous_balanced_accuracy']:.1%}."
    )
    if "test_pos_accuracy" in scores:
        lines.append(f"\nThe POS tagger's accuracy on the EWT test set is {scores['test_pos_accuracy']:.1%}.")
    save_card(model, recipe.card, "token-classification", "\n".join(lines), folder)
