"""Figures 4 and 5 of Pei, Sun and Xu, for a trained tagger with the paper's features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from matplotlib.figure import Figure

from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import score_tagger
from slang_models.inference.tagger import Tagger
from slang_models.modeling.text.bio import IGNORED_LABEL
from slang_models.spans import Row
from slang_models.training.tagger.examples import encode_rows

_MEASURES = {"Detection": "detection_f1", "Identification": "token_f1"}
_LEAST_SHARE = 0.01


def ablate(tagger: Tagger, rows: Sequence[Row]) -> dict[str, dict[str, float]]:
    """The F1 that each task loses when one feature's vector is zeroed in the trained model."""
    features, whole = cast(Any, tagger.model).encoder.features, score_tagger(find_spans(tagger, rows), rows)
    losses: dict[str, dict[str, float]] = {task: {} for task in _MEASURES}
    for name in features.names:
        kept = torch.tensor([own != name for own in features.names]).repeat_interleave(torch.tensor(features.sizes))
        with features.register_forward_hook(lambda module, inputs, output, kept=kept: output * kept.to(output)):
            ablated = score_tagger(find_spans(tagger, rows), rows)
        for task, measure in _MEASURES.items():
            losses[task][name] = whole[measure] - ablated[measure]
    return losses


def count_pos_shifts(tagger: Tagger, rows: Sequence[Row]) -> dict[str, Counter[tuple[str, str]]]:
    """The pairs of a word's commonest tag and its tag here, in slang and in the rest. Unknown words have no such pair.

    As in the paper, a tag is cut to its class: NN stands for NNS and NNP too.
    """
    model: Any = tagger.model
    pos_tagger, encoded = model.encoder.features.pos_tagger, encode_rows(rows, tagger.featurizer, model.config.label2id)
    windows = model.windows(encoded)
    shifts = [pos_tagger.features(inputs)["pos_transition"][..., None] for inputs in model.network_inputs(windows)]
    classes = ["", *(tag[:2] for tag in model.config.pos_tags)]
    counts: dict[str, Counter[tuple[str, str]]] = {"Slang": Counter(), "Other words": Counter()}
    for shift, label in zip(windows.join(shifts)[:, 0].tolist(), encoded.inputs["labels"].tolist(), strict=True):
        usual, here = divmod(shift, pos_tagger.num_tags)
        if usual and label != IGNORED_LABEL:
            counts["Other words" if label == model.scheme.outside else "Slang"][classes[usual], classes[here]] += 1
    return counts


def plot_ablation(tagger: Tagger, rows: Sequence[Row], path: Path) -> None:
    _plot_bars(ablate(tagger, rows), "F1 lost when one feature is zeroed", "F1 points", path)


def plot_pos_shifts(tagger: Tagger, rows: Sequence[Row], path: Path) -> None:
    counts = count_pos_shifts(tagger, rows)
    shares = {
        group: {f"{usual} → {here}": uses / own.total() for (usual, here), uses in own.items() if usual != here}
        for group, own in counts.items()
    }
    common = dict.fromkeys(name for own in shares.values() for name, share in own.items() if share > _LEAST_SHARE)
    bars = {
        f"{group}: {sum(own.values()):.1%} shift in all": {name: own.get(name, 0) for name in common}
        for group, own in shares.items()
    }
    _plot_bars(bars, "Shifts from a word's commonest part of speech", "% of the words that the treebank has", path)


def _plot_bars(groups: Mapping[str, Mapping[str, float]], title: str, unit: str, path: Path) -> None:
    names = sorted(next(iter(groups.values())), key=lambda name: sum(group[name] for group in groups.values()))
    figure = Figure(figsize=(6.5, 3.8), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(names))
    for offset, (label, group) in zip((0.2, -0.2), groups.items(), strict=True):
        axes.barh(places + offset, [100 * group[name] for name in names], height=0.4, label=label)
    axes.set(title=title, xlabel=unit, yticks=places, yticklabels=names)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=100)
