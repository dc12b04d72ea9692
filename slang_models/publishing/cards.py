"""Model cards, made from a run's settings and scores."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined
from transformers import PreTrainedConfig
from transformers.utils import cached_file

from ..checkpoints import CLASSIFICATION, TAGGING, bundled_names, resolve
from ..data_builders.licences import LICENCES
from ..evaluation.moderation import FEED_HARM, FEW_FALSE_ALARMS
from ..reports.markdown import markdown_table, side_by_side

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


def summarise_posts(scores: Mapping[str, Any]) -> dict[str, float | None]:
    """The main figures of `score_posts`, by names for a table."""
    return {
        "AUC": scores.get("auc"),
        f"Recall at {FEW_FALSE_ALARMS:.0%} false alarms": scores.get("recall_at_few_false_alarms"),
        "False alarms by default": scores["flagged"]["false_alarms"],
        "Recall by default": scores["flagged"]["recall"],
        **{f"Recall of posts with only {name}": own for name, own in scores.get("recall_by_type", {}).items()},
        "Spans in harmful posts that touch a labelled one": scores.get("right_reasons"),
        "Macro-F1 of the labels": scores["macro_f1"],
    }


def describe_moderation(scores: Mapping[str, Any], corpus: str, about_recent: str = "") -> str:
    """What `measure_moderation` gives, with any scores on `recent` posts and on other `sources`, as Markdown."""
    names = {"recent": "Recent posts", "test": f"The test split of `{corpus}`"}
    columns = {name: summarise_posts(scores[key]) for key, name in names.items() if key in scores}
    by_threshold = {name: row.values() for name, row in scores.get("recent", scores["test"])["thresholds"].items()}
    header = ["Threshold", "Precision", "Recall", "False alarms", f"Precision at {FEED_HARM:.0%} harm"]
    tables = {"posts": side_by_side("Measure", columns), "thresholds": markdown_table(header, by_threshold)}
    if scores.get("sources"):
        by_source = {LICENCES[source].name: [auc] for source, auc in scores["sources"].items()}
        tables["sources"] = markdown_table(["Source", "AUC"], by_source)
    if "hatecheck" in scores:
        tables["flagged"] = side_by_side("Texts", {"Flagged": scores["flagged"]})
        tables["respelled"] = markdown_table(["Disguise", "Harmful posts", "Harmless posts"], scores["respelled"])
        tables["hatecheck"] = markdown_table(["Cases", "Flagged", "Called hate"], scores["hatecheck"]["kinds"])
    return render("moderation", scores=scores, tables=tables, feed_harm=FEED_HARM, about_recent=about_recent)
