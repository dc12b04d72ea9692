"""Tables 3 and 4 of Kapoor et al.: each embedding on Davidson, and on HOT with and without transfer.

python examples/hinglish_tables.py --recipe examples/recipes/classifiers/paper.yaml
"""

import copy
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from experiments.running import experiment, scratch_arguments
from experiments.tfidf import TfidfBaseline
from slang_models.data_builders.files import SourceFiles
from slang_models.evaluation.robustness import score_rows
from slang_models.inference.pretrained import runner_of
from slang_models.modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification as HinglishLstm
from slang_models.reports.markdown import markdown_table
from slang_models.training.classifier.fitting import CLASSIFIER_DEFAULTS, Corpora, Vocabulary, train_stage
from slang_models.training.classifier.recipe import ClassifierRecipe
from slang_models.training.classifier.run import load_corpora
from slang_models.training.command_line import recipe_parser

logger = logging.getLogger(__name__)
TITLES = {
    "hot_published": "Table 3: HOT as published",
    "hot": "Table 3: HOT without duplicates",
    "davidson": "Table 4: Davidson",
}
PAPER_ACCURACY = {
    ("hot_published", "glove, with transfer"): "0.87",
    ("hot_published", "word2vec, with transfer"): "0.82",
    ("hot_published", "pretrained, with transfer"): "0.59",
    ("davidson", "glove"): "0.89",
    ("davidson", "word2vec"): "0.86",
}
_MEASURES = ("accuracy", "macro_f1", "hate_f1")
Runs = Mapping[tuple[str, str], Sequence[Mapping[str, float]]]


def measure(recipe: ClassifierRecipe, corpora: Corpora, seeds: Sequence[int], files: SourceFiles) -> Runs:
    """The test scores of each run, by corpus and model. An embedding's runs share its vectors."""
    first = recipe.first_stage()
    if first is None or first.corpus != "davidson":
        raise ValueError("The tables need a recipe that transfers from davidson, such as paper.yaml.")
    runs = defaultdict(list)
    for name in TITLES:
        runs[name, "TF-IDF"].append(score_rows(TfidfBaseline(corpora[name]).moderate, corpora[name]["test"]))

    def train_and_score(model: HinglishLstm, vocabulary: Vocabulary, name: str, row: str, seed: int) -> None:
        logger.info("Training %s on %s, seed %d", row, name, seed)
        settings = CLASSIFIER_DEFAULTS | recipe.training | (first.training if name == first.corpus else {})
        with scratch_arguments(settings, seed) as arguments:
            trained = train_stage(model, vocabulary.tokenizer, corpora[name], arguments, {}).model.eval()
        classifier = runner_of(trained, vocabulary.tokenizer)
        runs[name, row].append(score_rows(classifier.moderate, corpora[name]["test"]))

    for embeddings in ("glove", "word2vec", "pretrained"):
        with scratch_arguments({}, seeds[0]) as arguments:
            vocabulary = Vocabulary.build(replace(recipe, embeddings=embeddings), corpora, files, arguments)
        for seed in seeds:
            source = vocabulary.new_model(recipe, seed)
            train_and_score(source, vocabulary, first.corpus, embeddings, seed)
            for name in ("hot_published", "hot"):
                transferred = copy.deepcopy(source)
                transferred.replace_last_layers(first.dense_size, freeze=first.freeze)
                train_and_score(transferred, vocabulary, name, f"{embeddings}, with transfer", seed)
                train_and_score(vocabulary.new_model(recipe, seed), vocabulary, name, f"{embeddings}, HOT alone", seed)
    return runs


def format_tables(runs: Runs, pretrained_model: str) -> str:
    lines = [
        f"The paper gives no split, so ours differs. `pretrained` is the input embeddings of `{pretrained_model}`."
    ]
    for name, title in TITLES.items():
        rows = {
            row: [
                *(f"{np.mean([run[measure] for run in scores]):.3f}" for measure in _MEASURES),
                PAPER_ACCURACY.get((name, row)),
            ]
            for (corpus, row), scores in runs.items()
            if corpus == name
        }
        lines += [
            f"**{title}**",
            markdown_table(["Model", "Accuracy", "Macro-F1", "Hate F1", "The paper's accuracy"], rows),
        ]
    return "\n\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    with experiment(__doc__, recipe_parser(None), argv, seeds=3) as options:
        recipe = ClassifierRecipe.read(options.recipe)
        corpora = load_corpora([*TITLES, *recipe.corpora()], options.data_dir)
        runs = measure(recipe, corpora, range(options.seeds), SourceFiles(options.data_dir))
        print(format_tables(runs, recipe.pretrained_model))


if __name__ == "__main__":
    main()
