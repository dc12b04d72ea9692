"""How much new Japanese slang a recipe finds: train without a fifth of the terms, and measure recall of them.

python examples/held_out_terms.py --recipe examples/recipes/slang-ja-elmo-crf.yaml
"""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from experiments.running import experiment, fit_quietly, read_tagger_recipe
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import span_form
from slang_models.glossary.matching import listed_terms
from slang_models.inference.tagger import Tagger
from slang_models.modeling.text.scripts import fold_kana
from slang_models.modeling.text.terms import revised
from slang_models.spans import Corpus, Row, Span
from slang_models.training.tagger.recipe import tagger_parser

FOLDS = 5


def term_of(text: str, span: Span) -> str:
    """The first two characters, which inflections and respellings share: ググる and ぐぐっ, or w and ｗｗｗ."""
    form = fold_kana(unicodedata.normalize("NFKC", span_form(text, span)))
    return form[0] if len(set(form)) == 1 else form[:2]


def held_out_spans(row: Row, fold: int) -> list[Span]:
    return [
        span for span in row["spans"] if hashlib.sha1(term_of(row["text"], span).encode()).digest()[0] % FOLDS == fold
    ]


def hold_out(corpus: Corpus, fold: int) -> tuple[Corpus, list[Row]]:
    """The corpus with no training or validation row that has a term of the fold, and the real rows taken out."""
    kept = {split: [row for row in corpus[split] if not held_out_spans(row, fold)] for split in ("train", "validation")}
    removed = [
        row for split in kept for row in corpus[split] if held_out_spans(row, fold) and row["source"] != "written"
    ]
    return {**corpus, **kept}, removed


def hide_from_glossary(tagger: Any, rows: Sequence[Row], fold: int) -> None:
    if (glossary := tagger.model.glossary) is not None:
        forms = {span_form(row["text"], span) for row in rows for span in held_out_spans(row, fold)}
        nothing, hidden = listed_terms([], tagger.featurizer), listed_terms(forms, tagger.featurizer)
        glossary.table = revised(glossary.table, nothing, hidden)


def describe_recall(tagger: Tagger, rows: Sequence[Row], fold: int) -> str:
    """The share of spans that are found exactly, and its mean over terms, which common terms can't dominate."""
    uses: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for row, predicted in zip(rows, find_spans(tagger, rows), strict=True):
        offsets = {(span["start"], span["end"]) for span in predicted}
        for span in held_out_spans(row, fold):
            uses[term_of(row["text"], span)] += 1
            found[term_of(row["text"], span)] += (span["start"], span["end"]) in offsets
    by_term = sum(found[term] / uses[term] for term in uses) / max(len(uses), 1)
    return f"{found.total() / max(uses.total(), 1):.1%} of {uses.total()} spans; {by_term:.1%} over {len(uses)} terms"


def main(argv: Sequence[str] | None = None) -> None:
    with experiment(__doc__, tagger_parser(None), argv, seeds=1) as options:
        recipe, corpus = read_tagger_recipe(options)
        for seed in range(options.seeds):
            fold = seed % FOLDS
            reduced, removed = hold_out(corpus, fold)
            tagger = fit_quietly(recipe, reduced, seed, options.data_dir, f"without fold {fold}")
            hide_from_glossary(tagger, [*removed, *corpus["test"]], fold)
            print(f"Fold {fold}, rows taken out of training: {describe_recall(tagger, removed, fold)}")
            print(f"Fold {fold}, test rows: {describe_recall(tagger, corpus['test'], fold)}")


if __name__ == "__main__":
    main()
