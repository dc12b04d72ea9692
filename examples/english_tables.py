"""Tables 1 to 4 and figures 4 and 5 of Pei, Sun and Xu, with each model's score on real comments beside them.

python examples/english_tables.py --recipe examples/recipes/english-paper.yaml
"""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from experiments.english_figures import plot_ablation, plot_pos_shifts
from experiments.running import experiment, fit_quietly, read_tagger_recipe
from slang_models.corpora import load_rows
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import Rows, score_tagger
from slang_models.modeling.english.configuration_bilstm import PAPER_FEATURES
from slang_models.reports.markdown import markdown_table
from slang_models.spans import Row
from slang_models.training.tagger.recipe import tagger_parser

_POS = ["pos", "pos_probability"]
_PMI = [*_POS, "pos_transition", "max_pmi", "min_pmi"]
FULL, WITH_CNN, RANDOM = "full features", "full features, char CNN", "Random guess"
# The features, and whether they are boosted.
FEATURE_SETS = {
    "POS+POSp": (_POS, False),
    "POS+POSp+POSt+PMI": (_PMI, False),
    "POS+POSp+POSt+PMI, boosting": (_PMI, True),
    FULL: ([name for name in PAPER_FEATURES if name != "char_cnn"], True),
    WITH_CNN: (list(PAPER_FEATURES), True),
}
HEADS = ("MLP", "CRF")
_COMPARED = [f"{head} ({name})" for head in HEADS for name in FEATURE_SETS if name != WITH_CNN]
_PAPER_F1 = {
    "detection": (0.5, 0.6469, 0.7162, 0.7475, 0.7931, 0.7440, 0.7787, 0.7797, 0.7971),
    "token": (0.0498, 0.4206, 0.4753, 0.4771, 0.4985, 0.4485, 0.4847, 0.4980, 0.4950),
}
_PAPER_FOUND = {
    "NEW_WORD": ((194, 228, 236, 267, 227, 251, 260, 242), 523),
    "NEW_SENSE": ((35, 53, 53, 66, 41, 50, 50, 83), 199),
}
_PAPER_CNN = {
    f"MLP ({FULL})": (0.5101, 0.8649),
    f"CRF ({FULL})": (0.5024, 0.8679),
    f"MLP ({WITH_CNN})": (0.5172, 0.8693),
    f"CRF ({WITH_CNN})": (0.5146, 0.8679),
}


def score(predictions: Rows, rows: Sequence[Row]) -> dict[str, float]:
    """Also, by each type's name, the share of its spans that were found, as either type."""
    scores = score_tagger(predictions, rows)
    for span_type in _PAPER_FOUND:
        of_type = [{**row, "spans": [span for span in row["spans"] if span["type"] == span_type]} for row in rows]
        scores[span_type] = score_tagger(predictions, of_type)["span_recall"]
    return scores


def guess(rows: Sequence[Row], generator: random.Random) -> dict[str, float]:
    """A coin is tossed for each word, and for detection once for each sentence."""
    words = [
        [{"start": word.start(), "end": word.end(), "type": "guess"} for word in re.finditer(r"\S+", row["text"])]
        for row in rows
    ]
    by_word = score_tagger([[word for word in own if generator.random() < 0.5] for own in words], rows)
    by_sentence = score_tagger([own if generator.random() < 0.5 else [] for own in words], rows)
    return by_word | {name: value for name, value in by_sentence.items() if name.startswith("detection")}


def format_tables(paper: Mapping[str, Mapping[str, float]], social: Mapping[str, Mapping[str, float]]) -> str:
    """Both mappings hold each model's scores, on the test split of that config."""
    sections = ["Percentages. The paper's data is not public and ours differs, so the figures compare only in pattern."]
    for title, measure in (("Table 1: detection", "detection"), ("Table 2: identification, by word", "token")):
        rows = {
            name: [
                *(paper[name][f"{measure}_{part}"] for part in ("precision", "recall", "f1")),
                published,
                social[name][f"{measure}_f1"],
            ]
            for name, published in zip([RANDOM, *_COMPARED], _PAPER_F1[measure], strict=True)
        }
        sections += [
            f"**{title}**",
            markdown_table(["Model", "Precision", "Recall", "F1", "The paper's F1", "F1 on `social`"], rows),
        ]
    rows = {
        name: [
            value for kind, (found, total) in _PAPER_FOUND.items() for value in (paper[name][kind], found[at] / total)
        ]
        for at, name in enumerate(_COMPARED)
    }
    header = ["Model", "New words", "The paper's", "New senses", "The paper's"]
    sections += ["**Table 3: spans found, by type**", markdown_table(header, rows)]
    rows = {
        name: [paper[name]["token_f1"], token, paper[name]["detection_f1"], detection, social[name]["token_f1"]]
        for name, (token, detection) in _PAPER_CNN.items()
    }
    header = [
        "Model",
        "Identification F1",
        "The paper's",
        "Detection F1",
        "The paper's",
        "Identification F1 on `social`",
    ]
    return "\n\n".join([*sections, "**Table 4: the character CNN**", markdown_table(header, rows)])


def main(argv: Sequence[str] | None = None) -> None:
    flags = tagger_parser(None)
    flags.add_argument(
        "--figures", type=Path, default=".", help="the folder for the two plots (default: the current one)"
    )
    with experiment(__doc__, flags, argv, seeds=1) as options:
        recipe, corpus = read_tagger_recipe(options)
        tests = {"paper": corpus["test"], "social": load_rows("english", "social", options.data_dir)["test"]}
        options.figures.mkdir(parents=True, exist_ok=True)
        scores = {config: {RANDOM: guess(rows, random.Random(0))} for config, rows in tests.items()}
        for head, (name, (features, boosting)), seed in product(HEADS, FEATURE_SETS.items(), range(options.seeds)):
            model = {"model_type": f"slang-bilstm-{head.lower()}", "features": features, "feature_boosting": boosting}
            title = f"{head} ({name})"
            tagger = fit_quietly(replace(recipe, model=recipe.model | model), corpus, seed, options.data_dir, title)
            for config, rows in tests.items():
                mean = scores[config].setdefault(title, {})
                for measure, value in score(find_spans(tagger, rows), rows).items():
                    mean[measure] = mean.get(measure, 0) + value / options.seeds
            if (head, name, seed) == ("CRF", FULL, 0):
                plot_ablation(tagger, corpus["test"], options.figures / "ablation.png")
                plot_pos_shifts(tagger, corpus["test"], options.figures / "pos-shifts.png")
        print(format_tables(scores["paper"], scores["social"]))


if __name__ == "__main__":
    main()
