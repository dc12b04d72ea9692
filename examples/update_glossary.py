"""After an edit to a bundled glossary, give its tagger the new terms and rewrite its card. Nothing is trained.

python examples/update_glossary.py --recipe examples/recipes/slang-bilstm-crf.yaml
"""

from argparse import ArgumentParser
from collections.abc import Sequence

from transformers import TrainingArguments

from slang_models.checkpoints import TAGGING, checkpoint
from slang_models.corpora import load_rows
from slang_models.glossary.matching import bundled_terms
from slang_models.inference.pretrained import load_for_texts
from slang_models.training.command_line import recipe_parser, reporting
from slang_models.training.tagger.recipe import TaggerRecipe
from slang_models.training.tagger.run import Trained, card_of, finish


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__, parents=[recipe_parser(None)])
    options = parser.parse_args(argv)
    if options.recipe is None:
        parser.error("--recipe is needed")
    with reporting(parser):
        (recipe := TaggerRecipe.read(options.recipe)).check()
        if recipe.glossary is None:
            raise ValueError(f"{options.recipe} gives its model no glossary.")
        folder = checkpoint(recipe.card.get("name", ""))
        corpus = load_rows(recipe.language, recipe.corpus, options.data_dir)
        _, model, tokenizer = load_for_texts(folder, task=TAGGING)
        model.set_glossary(bundled_terms(tokenizer.featurizer), recipe.glossary)
        trained = Trained(model, tokenizer, {})
        finish(recipe, trained, corpus, card_of(recipe), TrainingArguments(folder), options.data_dir)


if __name__ == "__main__":
    main()
