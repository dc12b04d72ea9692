"""Model cards, made from a run's settings and scores."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from transformers import PreTrainedConfig
from transformers.utils import cached_file

from ..checkpoints import bundled_names, resolve

_MEASURES = ("precision", "recall", "f1")
_SPLITS = {"train": "Training", "validation": "Validation", "test": "Test"}
_LICENCE = re.compile(r"^license:[\s\[\"'-]*([\w.+-]+)", re.MULTILINE)
# These allow all that CC BY-SA 4.0 does.
_OPEN_LICENCES = ("mit", "apache-2.0", "bsd-2-clause", "bsd-3-clause", "cc0-1.0", "cc-by-4.0", "cc-by-sa-4.0")
_SECTION_TO_KEEP = re.compile(
    r"^## (?:Data and licence|Limits|What it cannot do)\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL
)


def make_card(config: PreTrainedConfig, card: Mapping[str, str], task: str, results: str) -> ModelCard:
    """`card` has a `name`, a `license`, a `text` and a `base_model`, or some of them."""
    metadata = ModelCardData(
        language=getattr(config, "language", None),
        license=card.get("license", "other"),
        base_model=card.get("base_model"),
        library_name="transformers",
        pipeline_tag=task,
        tags=["slang-models"],
    )
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        f"# {card.get('name', config.model_type)}",
        card.get("text", "A model for the slang-models library. Its data and limits were not recorded.").strip(),
        f"## Results\n\n{results}\n",
    ]
    return ModelCard("\n\n".join(sections))


def inherited_card(base_model: str, data: str) -> dict[str, str]:
    """The card of a model that was fine-tuned on `data`: its base's licence, data and limits still hold."""
    path = resolve(base_model)
    readme = cached_file(
        path, "README.md", _raise_exceptions_for_missing_entries=False, _raise_exceptions_for_connection_errors=False
    )
    # `ModelCard` would refuse a card for faults in metadata that is not used here.
    base = Path(readme).read_text("utf-8", "replace") if readme else ""
    licence = _LICENCE.search(base)
    on_hub = not Path(path).exists()
    name = f"`{base_model}`" if on_hub or base_model in bundled_names() else "a local checkpoint"
    text = [
        f"A model for `slang_models.pipeline`, fine-tuned from {name} on {data}.",
        "The terms of the model that it started from, and those of its new data, both apply to it. It has been "
        "scored only on the rows named under Results, and may do worse on other kinds of text.",
    ]
    if sections := _SECTION_TO_KEEP.findall(base):
        text += ["The next sections describe the model that it started from.", *map(str.strip, sections)]
    card = {"license": licence[1] if licence else "other", "text": "\n\n".join(text)}
    return card | ({"base_model": base_model} if on_hub else {})


def stricter_licence(of_base: str, of_data: str) -> str:
    """Where neither is open, the base's stays, and the card says that both apply."""
    return of_data if of_base in _OPEN_LICENCES else of_base


def describe_kept(share: float) -> str:
    return f"It kept {share:.1%} of the base model's behaviour, on sentences that it did not rehearse."


def describe_scores(scores: Mapping[str, Any], data: str) -> str:
    """A table of scores named like `test_span_f1`, and a sentence for each of the other kinds."""
    splits = [split for split in _SPLITS if any(name.startswith(f"{split}_") for name in scores)]
    last = splits[-1]
    groups = [name[len(last) + 1 : -3] for name in scores if name.startswith(last) and name.endswith("_f1")]
    columns = [*((split, "f1") for split in splits[:-1]), *((last, measure) for measure in _MEASURES)]
    header = ["Measure", *(f"{_SPLITS[split]} {measure.replace('f1', 'F1')}" for split, measure in columns)]
    rows = {group: [scores.get(f"{split}_{group}_{measure}") for split, measure in columns] for group in groups}
    lines = [f"Percentages on {data}.", markdown_table(header, rows)]
    if (unmarked := scores.get(f"{last}_rows_left_unmarked")) is not None:
        lines = [f"The {last} split of {data} has no slang, and the model finds none in {unmarked:.1%} of its rows."]
    if last == "train":
        lines.append("There were too few rows to hold any out, so these scores show only that the model fits them.")
    if "kept" in scores:
        lines.append(describe_kept(scores["kept"]))
    if "test_ambiguous_balanced_accuracy" in scores:
        lines.append(
            "On the forms that training has both as slang and literally, the balanced accuracy on the test split is "
            f"{scores['test_ambiguous_balanced_accuracy']:.1%}."
        )
    if "test_pos_accuracy" in scores:
        lines.append(f"The POS tagger's accuracy on the EWT test set is {scores['test_pos_accuracy']:.1%}.")
    return "\n\n".join(lines)


def markdown_table(header: Sequence[str], rows: Mapping[str, Iterable[float | str | None]]) -> str:
    """Numbers are shares, and are written as percentages."""

    def cell(value: float | str | None) -> str:
        return (
            re.sub(r"[|<\[\n]", r"\\\g<0>", value)
            if isinstance(value, str)
            else ""
            if value is None
            else f"{100 * value:.1f}"
        )

    lines = [header, ["---"] * len(header), *([cell(name), *map(cell, row)] for name, row in rows.items())]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
