"""Gives the model a user's labels and span types."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean

import torch

from ...inference.results import Moderation
from ...modeling.abuse.harm import UNREADABLE, span_labels
from ...modeling.abuse.matching import CODES_PER_USE
from ...modeling.abuse.modeling_abuse import AbuseSpansForSequenceClassification as AbuseModel
from ...modeling.configuration import set_labels
from ...modeling.layers.growth import mix_outputs
from ...spans import Row
from ..classifier.adaptation import keeps_labels

logger = logging.getLogger(__name__)
_HARMLESS = re.compile(r"0|ok(?:ay)?|false|no|benign|clean|fine|safe|normal|neutral|harmless|ham|no[nt].*", re.I)


def take_labels(model: AbuseModel, rows: Sequence[Row], labels: Sequence[str], before: Sequence[Moderation]) -> bool:
    """Says whether the model's own labels stay. `before` is what it makes of the rows now.

    A new span type gives the label that most of its rows have. A harmful label that no type gives gets one of its own.
    """
    config, old_types = model.config, list(model.config.span_types)
    labels_of_type: dict[str, Counter[str]] = {}
    for row, result in zip(rows, before, strict=True):
        for span in row.get("spans") or result["spans"]:
            labels_of_type.setdefault(span["type"], Counter())[row["label"]] += 1
    label_of = {name: own.most_common(1)[0][0] for name, own in labels_of_type.items()}
    if keeps := keeps_labels(config.labels, labels):
        labels, known = list(dict.fromkeys([*config.labels, *labels])), span_labels(config)
        label_of = known | {name: label for name, label in label_of.items() if name not in known}
    else:
        labels = sorted(labels, key=lambda label: (not _HARMLESS.fullmatch(label), _mean_harm(label, rows, before)))
        logger.warning("The labels %s replace the model's. A post with no span is %s.", ", ".join(labels), labels[0])
    label_of = {name: label for name, label in label_of.items() if label != labels[0]}
    for label in (label for label in labels[1:] if label not in label_of.values()):
        label_of[label if label.upper() in label_of else label.upper()] = label
    if UNREADABLE in labels or len(label_of) >= CODES_PER_USE:
        raise ValueError(
            f"A model has at most {CODES_PER_USE - 1} harmful labels or types, and none is {UNREADABLE!r}."
        )

    # A new type starts as the mean of the old ones.
    mixture = torch.tensor(
        [
            [1.0] + [0.0] * len(old_types),
            *([0.0, *(float(old == name or name not in old_types) for old in old_types)] for name in label_of),
        ]
    )
    is_new = torch.tensor([False, *(name not in old_types for name in label_of)])
    mix_outputs(model.output, mixture / mixture.sum(1, keepdim=True), is_new)
    config.span_types, config.span_labels = list(label_of), list(label_of.values())
    set_labels(config, list(labels))
    return keeps


def _mean_harm(label: str, rows: Sequence[Row], results: Sequence[Moderation]) -> float:
    pairs = zip(rows, results, strict=True)
    return mean(
        [1.0 if row.get("spans") else result["harm"] for row, result in pairs if row["label"] == label] or [1.0]
    )
