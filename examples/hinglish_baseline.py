"""Compare the model that marks harmful words with TF-IDF, trained on the labels of the same rows.

python examples/hinglish_baseline.py --recipe examples/recipes/classifiers/hinglish-abuse-lstm.yaml
"""

from collections.abc import Mapping, Sequence
from typing import Any

from experiments.running import experiment
from experiments.tfidf import TfidfBaseline
from slang_models import load
from slang_models.checkpoints import CLASSIFICATION, CLASSIFIER
from slang_models.corpora import load_rows
from slang_models.publishing.cards import summarise_posts
from slang_models.reports.markdown import side_by_side
from slang_models.training.abuse.recipe import CORPUS, AbuseRecipe
from slang_models.training.abuse.run import measure
from slang_models.training.command_line import recipe_parser


def summarise(scores: Mapping[str, Any]) -> dict[str, float | None]:
    return {
        **(summarise_posts(scores["recent"]) if "recent" in scores else {}),
        "AUC on the test split": scores["test"]["auc"],
        **{f"AUC on {source}": auc for source, auc in scores["sources"].items()},
        **{f"AUC of hate on {suite}": auc for suite, auc in scores["hatecheck"]["auc"].items()},
        **{f"Flagged: {name}": share for name, share in scores["flagged"].items()},
        **{f"Still flagged: {kind}": shares[0] for kind, shares in scores["respelled"].items()},
        **{f"Wrongly flagged: {kind}": shares[1] for kind, shares in scores["respelled"].items()},
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = recipe_parser(None)
    parser.add_argument("--model", default=CLASSIFIER, help="the checkpoint that the recipe built")
    with experiment(__doc__, parser, argv, seeds=1) as options:
        recipe, corpus = AbuseRecipe.read(options.recipe), load_rows("hinglish", CORPUS, options.data_dir)
        systems = {"Ours": load(options.model, task=CLASSIFICATION), "TF-IDF": TfidfBaseline(corpus)}
        scores = {name: measure(recipe, own.moderate, corpus, options.data_dir) for name, own in systems.items()}
        print(side_by_side("%", {name: summarise(own) for name, own in scores.items()}))


if __name__ == "__main__":
    main()
