"""Model cards, made from a run's settings and scores."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined
from transformers import PreTrainedConfig
from transformers.utils import cached_file

from ..checkpoints import CLASSIFICATION, TAGGING, bundled_names, resolve
from ..evaluation.robustness import CALIBRATION_BINS
from ..reports.markdown import markdown_table

_MEASURES = ("precision", "recall", "f1")
_SPLITS = {"train": "Training", "validation": "Validation", "test": "Test"}
_LICENCE = re.compile(r"^license:[\s\[\"'-]*([\w.+-]+)", re.MULTILINE)
# These allow all that CC BY-SA 4.0 does.
_OPEN_LICENCES = ("mit", "apache-2.0", "bsd-2-clause", "bsd-3-clause", "cc0-1.0", "cc-by-4.0", "cc-by-sa-4.0")
_SECTION_TO_KEEP = re.compile(
    r"^## (?:Data and licence|Limits|What it cannot do)\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL
)
_NO_TEXT = "A model for the slang-models library. Its data and limits were not recorded."
_TASKS = {"TokenClassification": TAGGING, "SequenceClassification": CLASSIFICATION}
_templates = Environment(loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True)
_templates.filters["percent"] = "{:.1%}".format


def render(template: str, **values: Any) -> str:
    """Fill one of the Markdown files in `templates`."""
    return _templates.get_template(f"{template}.md").render(**values).strip()


def make_card(config: PreTrainedConfig, architecture: str, card: Mapping[str, str], results: str) -> ModelCard:
    """`card` has a `name`, a `license`, a `text` and a `base_model`, or some of them."""
    metadata = ModelCardData(
        language=getattr(config, "language", None),
        license=card.get("license", "other"),
        base_model=card.get("base_model"),
        library_name="transformers",
        pipeline_tag=next((task for end, task in _TASKS.items() if end in architecture), "feature-extraction"),
        tags=["slang-models"],
    )
    summary, heading, sections = card.get("text", _NO_TEXT).partition("\n## ")
    parts = {"name": card.get("name", config.model_type), "summary": summary, "sections": heading + sections}
    return ModelCard(render("model", metadata=metadata, results=results, **parts) + "\n")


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
    name = base_model if on_hub or base_model in bundled_names() else None
    text = render("fine_tuned", base_model=name, data=data, sections=_SECTION_TO_KEEP.findall(base))
    card = {"license": licence[1] if licence else "other", "text": text}
    return card | ({"base_model": base_model} if on_hub else {})


def stricter_licence(of_base: str, of_data: str) -> str:
    """Where neither is open, the base's stays, and the card says that both apply."""
    return of_data if of_base in _OPEN_LICENCES else of_base


def describe_scores(scores: Mapping[str, Any], data: str, about_recent: str = "") -> str:
    """Any scores on recent posts, a table of those named like `test_span_f1`, and a sentence for each other kind."""
    splits = [split for split in _SPLITS if any(name.startswith(f"{split}_") for name in scores)]
    last = splits[-1]
    groups = [name[len(last) + 1 : -3] for name in scores if name.startswith(last) and name.endswith("_f1")]
    columns = [*((split, "f1") for split in splits[:-1]), *((last, measure) for measure in _MEASURES)]
    header = ["Measure", *(f"{_SPLITS[split]} {measure.replace('f1', 'F1')}" for split, measure in columns)]
    rows = {group: [scores.get(f"{split}_{group}_{measure}") for split, measure in columns] for group in groups}
    described = render("scores", scores=scores, data=data, split=last, table=markdown_table(header, rows))
    if "recent" not in scores:
        return described
    table = markdown_table(["Posts", "This model", "A word list"], scores["recent"]["span_f1"])
    return f"{render('recent', scores=scores['recent'], about=about_recent, table=table)}\n\n{described}"


def describe_moderation(scores: Mapping[str, Any], corpus: str, labels: Sequence[str]) -> str:
    """What `measure_moderation` gives, as Markdown."""
    by_label = {label: [scores["test"][f"{label}_{name}"] for name in _MEASURES] for label in labels}
    by_threshold = {name: row.values() for name, row in scores["thresholds"].items()}
    tables = {
        "labels": markdown_table(["Label", "Precision", "Recall", "F1"], by_label),
        "thresholds": markdown_table(["Threshold", "Precision", "Recall"], by_threshold),
    }
    if "hatecheck" in scores:
        shares = {"Everyday sentences": scores["everyday_flagged"]}
        shares |= {f"Model-written benign sentences on {name}": own for name, own in scores["identity_flagged"].items()}
        shares |= {f"Flagged abuse, respelled: {kind}": own for kind, own in scores["respelled_flagged"].items()}
        flagged, hate = scores["hatecheck"]["flagged"], scores["hatecheck"]["hate"]
        by_function = {name: [flagged[name], hate[name]] for name in flagged}
        tables["flagged"] = markdown_table(["Texts", "Flagged"], {name: [share] for name, share in shares.items()})
        tables["hatecheck"] = markdown_table(["Function", "Flagged", "Called hate"], by_function)
    return render("moderation", scores=scores, corpus=corpus, tables=tables, bins=CALIBRATION_BINS)
