"""Choose a recipe's threshold on the `random` training rows, each tagged by a model that was trained without it.

python examples/choose_threshold.py --recipe examples/recipes/slang-bilstm-crf.yaml
"""

from collections.abc import Sequence

from experiments.running import experiment, fit_quietly, read_tagger_recipe
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import score_tagger
from slang_models.reports.markdown import markdown_table
from slang_models.spans import Row, Span
from slang_models.training.tagger.recipe import tagger_parser

THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def main(argv: Sequence[str] | None = None) -> None:
    flags = tagger_parser(None)
    flags.add_argument("--folds", type=int, default=2)
    with experiment(__doc__, flags, argv, seeds=1) as options:
        recipe, corpus = read_tagger_recipe(options)
        recipe.model["threshold"] = 0.0
        natural = [at for at, row in enumerate(corpus["train"]) if row["sampling"] == "random"]
        rows: list[Row] = []
        found: list[Sequence[Span]] = []
        for seed in range(options.seeds):
            for fold in range(options.folds):
                held_out = set(natural[fold :: options.folds])
                rest = [row for at, row in enumerate(corpus["train"]) if at not in held_out]
                tagger = fit_quietly(recipe, {**corpus, "train": rest}, seed, options.data_dir, f"without fold {fold}")
                rows += (own := [corpus["train"][at] for at in sorted(held_out)])
                found += find_spans(tagger, own)
        table = {}
        for threshold in THRESHOLDS:
            scores = score_tagger([[span for span in spans if span["score"] >= threshold] for spans in found], rows)
            table[str(threshold)] = [scores[f"span_{measure}"] for measure in ("precision", "recall", "f1")]
        print(f"{len(natural):,} rows\n\n{markdown_table(['Threshold', 'Precision', 'Recall', 'Span F1'], table)}")


if __name__ == "__main__":
    main()
