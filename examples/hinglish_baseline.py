"""Compare an abuse classifier with TF-IDF trained on the same rows.

With --leave_out, both are trained by the recipe without one source, and scored on all of that source.

python examples/hinglish_baseline.py --recipe examples/recipes/classifiers/hinglish-abuse-lstm.yaml
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from experiments.running import experiment, scratch_arguments
from experiments.tfidf import TfidfBaseline
from slang_models import load
from slang_models.checkpoints import CLASSIFICATION, CLASSIFIER
from slang_models.data_builders.files import SourceFiles
from slang_models.evaluation.robustness import Predict, measure_moderation, score_labels
from slang_models.inference.pretrained import runner_of
from slang_models.reports.markdown import markdown_table
from slang_models.spans import Corpus
from slang_models.training.classifier.fitting import CLASSIFIER_DEFAULTS, Vocabulary, fit_classifier
from slang_models.training.classifier.recipe import ClassifierRecipe
from slang_models.training.classifier.run import load_corpora
from slang_models.training.command_line import recipe_parser


def compare(systems: Mapping[str, Predict], corpus: Corpus, files: SourceFiles) -> Iterator[str]:
    columns = []
    for predict in systems.values():
        scores = measure_moderation(predict, corpus, files)
        columns.append(
            {f"{split.title()} macro-F1": scores[split]["macro_f1"] for split in ("validation", "test")}
            | {"Everyday sentences flagged": scores["everyday_flagged"]}
            | {f"Benign sentences on {group} flagged": share for group, share in scores["identity_flagged"].items()}
            | {f"Still flagged: {kind}": share for kind, share in scores["respelled_flagged"].items()}
        )
    yield markdown_table(["%", *systems], {name: [column[name] for column in columns] for name in columns[0]})


def leave_out(source: str, recipe: ClassifierRecipe, corpus: Corpus, seed: int, files: SourceFiles) -> Iterator[str]:
    left_out = [row for rows in corpus.values() for row in rows if row["source"] == source]
    harmful = [row["label"] > 0 for row in left_out]
    if len(set(harmful)) < 2:
        raise ValueError(f"{source} is not a source of {recipe.corpus} with both benign and flagged rows.")
    corpora = {
        recipe.corpus: {split: [row for row in rows if row["source"] != source] for split, rows in corpus.items()}
    }
    with scratch_arguments(CLASSIFIER_DEFAULTS | recipe.training, seed) as arguments:
        vocabulary = Vocabulary.build(recipe, corpora, files, arguments)
        model = fit_classifier(recipe, vocabulary, corpora, arguments).model.eval()
    ours = runner_of(model, vocabulary.tokenizer)
    for name, system in (("Ours", ours), ("TF-IDF", TfidfBaseline(corpora[recipe.corpus]))):
        risk = 1 - system.probabilities([row["text"] for row in left_out])[:, 0]
        yield f"{name}: AUC {roc_auc_score(harmful, risk):.3f} on the {len(left_out):,} rows of {source}"


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(None)
    parser.add_argument("--model", default=CLASSIFIER, help="the checkpoint that the recipe built")
    parser.add_argument("--leave_out", metavar="SOURCE", help="such as hot")
    with experiment(__doc__, parser, argv, seeds=1) as options:
        recipe, files = ClassifierRecipe.read(options.recipe), SourceFiles(options.data_dir)
        corpus = load_corpora([recipe.corpus], options.data_dir)[recipe.corpus]
        if options.leave_out:
            for seed in range(options.seeds):
                print(*leave_out(options.leave_out, recipe, corpus, seed, files), sep="\n")
        else:
            baseline = TfidfBaseline(corpus)
            systems = {
                "Ours": load(options.model, task=CLASSIFICATION).probabilities,
                "TF-IDF": baseline.probabilities,
            }
            print(*compare(systems, corpus, files), sep="\n")
            if recipe.label_weights:
                weighted = score_labels(
                    lambda texts: baseline.probabilities(texts) * np.array(recipe.weights(), np.float32), corpus["test"]
                )
                print(f"TF-IDF with the recipe's label weights: test macro-F1 {100 * weighted['macro_f1']:.1f}")


if __name__ == "__main__":
    main()
