"""Readies one of our trained taggers for a lesson: its labels, vocabulary and tables, and the examples."""

import numpy as np

from ...evaluation.scores import slang_forms
from ...glossary.matching import listed_terms
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.text.terms import revised
from ...modeling.tokenization import FeatureTokenizer
from ...spans import span_types
from ..privacy import shareable
from .examples import Views, encode_rows
from .lesson import Lesson
from .word_lists import features_of, overturn, word_lists_of

# What a word's own vector learns changes no other word, so it may learn far faster than the shared layers.
WORD_VECTOR_BOOST = 20
_FEWEST_OWN_EXAMPLES = 500
_MOST_VIEWS = 10


def adapt_tagger(
    model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, lesson: Lesson, seed: int
) -> tuple[FeatureTokenizer, EncodedTexts]:
    """Grow the model, and give its new tokenizer and the examples to train it on."""
    rows = lesson.corpus["train"]
    model.add_span_types(span_types(rows))
    marked = sorted(slang_forms(map(shareable, rows)))
    tokenizer = model.prepare_for_terms(tokenizer, marked, sorted(lesson.false_alarms))
    featurizer = tokenizer.featurizer
    if model.glossary is not None:
        added, removed = (listed_terms(terms, featurizer) for terms in (marked, lesson.overturned))
        model.glossary.table = revised(model.glossary.table, added, removed)
    if lesson.overturned:
        overturn(model, featurizer.encode_texts(sorted(lesson.overturned)))
    views = Views(count=min(-(-_FEWEST_OWN_EXAMPLES // len(rows)), _MOST_VIEWS), recased_share=0.2)
    own = views.examples(rows, model, featurizer, seed, known=word_lists_of(model))
    if not lesson.rehearsal:
        return tokenizer, own
    rehearsed = encode_rows(lesson.rehearsal, featurizer, model.config.label2id)
    if word_lists := word_lists_of(model):
        tokens = np.arange(rehearsed.lengths.sum())
        rehearsed.inputs["word_list_features"] = features_of(
            word_lists, model.config.max_phrase_length, rehearsed, tokens
        )
    return tokenizer, EncodedTexts.join([own, rehearsed])
