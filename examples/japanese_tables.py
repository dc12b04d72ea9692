"""Tables 4 and 5 of Liu and Seki: three models at two levels, for each type of slang, with t-tests over words.

python examples/japanese_tables.py --recipe examples/recipes/japanese-paper.yaml
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ttest_rel

from experiments.running import experiment, fit_quietly, read_tagger_recipe
from slang_models.evaluation.mistakes import find_spans
from slang_models.modeling.japanese.configuration_elmo import LEVELS
from slang_models.modeling.japanese.featurizer import JapaneseFeaturizer
from slang_models.reports.markdown import markdown_table
from slang_models.spans import Corpus, Row, Span, overlaps
from slang_models.training.tagger.recipe import TaggerRecipe, tagger_parser

MODELS = {"Baseline 1 (w)": [], "Baseline 2 (w+c)": ["characters"], "Full (w+c, ELMo)": ["characters", "elmo"]}
TITLES = {"NEW_SENSE": "Table 4: new semantic words", "NEW_WORD": "Table 5: new blend words"}
PAPER_F1 = {
    ("NEW_SENSE", "word"): (0.085, 0.380, 0.723),
    ("NEW_SENSE", "character"): (0.047, 0.198, 0.275),
    ("NEW_WORD", "word"): (0.532, 0.667, 0.881),
    ("NEW_WORD", "character"): (0.363, 0.403, 0.405),
}
# Precision, recall and F1 for each word, (words, 3).
WordScores = NDArray[np.float64]


def score_words(rows: Sequence[Row], predictions: Sequence[Sequence[Span]], level: str, span_type: str) -> WordScores:
    """Over the test sentences of each word of a type, count the level's tokens that are tagged with that type."""
    featurizer, texts = JapaneseFeaturizer(), [row["text"] for row in rows]
    offsets = featurizer.word_offsets(texts) if level == "word" else featurizer.token_offsets(texts)
    counts: defaultdict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(3))
    for row, predicted_spans, tokens in zip(rows, predictions, offsets, strict=True):
        if row["term_type"] == span_type:
            of_type = (
                [span for span in spans if span["type"] == span_type] for spans in (predicted_spans, row["spans"])
            )
            predicted, gold = ({token for token in tokens[1:-1] if overlaps(token, spans)} for spans in of_type)
            counts[row["term"]] += (len(predicted & gold), len(predicted), len(gold))
    right, num_predicted, num_gold = np.array([counts[term] for term in sorted(counts)]).T
    totals = np.stack([num_predicted, num_gold, (num_predicted + num_gold) / 2], axis=1)
    return right[:, None] / np.maximum(totals, 0.5)


def measure(
    recipe: TaggerRecipe, corpus: Corpus, seeds: Sequence[int], data_dir: str | None
) -> dict[tuple[str, str, str], WordScores]:
    """Each word's scores, as the mean over seeds, by type, level and model."""
    runs = defaultdict(list)
    for level, (name, features), seed in product(LEVELS, MODELS.items(), seeds):
        variant = replace(recipe, model=recipe.model | {"level": level, "features": features})
        tagger = fit_quietly(variant, corpus, seed, data_dir, f"{name}, {level} level, seed {seed}")
        predictions = find_spans(tagger, corpus["test"])
        for span_type in TITLES:
            runs[span_type, level, name].append(score_words(corpus["test"], predictions, level, span_type))
    return {key: np.mean(scores, axis=0) for key, scores in runs.items()}


def format_tables(scores: Mapping[tuple[str, str, str], WordScores]) -> str:
    """Markdown. The p-values are of two-sided paired t-tests of the full model against the row, over words."""
    full = list(MODELS)[-1]
    lines = ["The corpus differs from the paper's, which is not public, so the figures compare only in their pattern."]
    header = ["Model", "Level", "Precision", "Recall", "F1", "The paper's F1", "p against the full model (P / R / F1)"]
    for span_type, title in TITLES.items():
        rows = []
        for level in LEVELS:
            for name, published in zip(MODELS, PAPER_F1[span_type, level], strict=True):
                own = scores[span_type, level, name]
                p_values = [] if name == full else ttest_rel(scores[span_type, level, full], own).pvalue
                figures = (f"{value:.3f}" for value in (*own.mean(0), published))
                rows.append((name, [level, *figures, " / ".join(f"{value:.3f}" for value in p_values)]))
        lines += [f"**{title}** ({len(scores[span_type, LEVELS[0], full])} words)", markdown_table(header, rows)]
    return "\n\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    with experiment(__doc__, tagger_parser(None), argv, seeds=3) as options:
        recipe, corpus = read_tagger_recipe(options)
        if recipe.corpus != "paper":
            raise ValueError("The tables need a recipe for the paper corpus, such as japanese-paper.yaml.")
        print(format_tables(measure(recipe, corpus, range(options.seeds), options.data_dir)))


if __name__ == "__main__":
    main()
