"""Readies one of our trained taggers for a lesson: its labels, vocabulary and word lists, and the examples."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from ...metrics import slang_forms
from ...modeling.english.pos_tagger import PosTagger
from ...modeling.english.spelling import plain_form
from ...modeling.japanese.joint_embeddings import JointEmbeddings
from ...modeling.layers.bilm import BidirectionalLanguageModel
from ...modeling.layers.word_list import WordList
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.tokenization import SPECIAL_TOKENS, FeatureTokenizer
from ...spans import span_types
from ..privacy import shareable
from .examples import Views, encode_rows
from .growth import add_span_types, grow_embedding, with_words
from .lesson import Lesson
from .word_lists import features_of, find_word_lists, overturn, tables_of

ADAPTATION_DEFAULTS = {
    language: {"num_train_epochs": 3, "learning_rate": rate, "warmup_steps": 20}
    for language, rate in (("en", 5e-4), ("ja", 1e-3))
}
# What a word's own vector learns changes no other word, so it may learn far faster than the shared layers.
WORD_VECTOR_BOOST = 20
_FEWEST_OWN_EXAMPLES = 500
_MOST_VIEWS = 10
_LONGEST_PHRASE = 16


def adapt_tagger(
    model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, lesson: Lesson, seed: int
) -> tuple[FeatureTokenizer, EncodedTexts]:
    """Grow the model, and give its new tokenizer and the examples to train it on."""
    rows = lesson.corpus["train"]
    marked = sorted(slang_forms(map(shareable, rows)))
    add_span_types(model, span_types(rows))
    for module in model.modules():
        if isinstance(module, PosTagger | JointEmbeddings | BidirectionalLanguageModel):
            module.requires_grad_(False)
    if model.config.language == "en":
        tokenizer = _add_english_words(model, tokenizer, marked, sorted(lesson.false_alarms))
    if marked:
        _lengthen_phrases(model, int(tokenizer.encode_texts(marked).lengths.max()) - 2)

    word_lists = find_word_lists(model)
    if word_lists and lesson.overturned:
        overturn(word_lists, tokenizer.encode_texts(sorted(lesson.overturned)))
    views = Views(count=min(-(-_FEWEST_OWN_EXAMPLES // len(rows)), _MOST_VIEWS), recased_share=0.2)
    own = views.examples(rows, model, tokenizer, seed, known=tables_of(word_lists) if word_lists else None)
    if not lesson.rehearsal:
        return tokenizer, own
    rehearsed = encode_rows(lesson.rehearsal, tokenizer, model.config.label2id)
    if word_lists is not None:
        rehearsed.inputs["word_list_features"] = features_of(word_lists, rehearsed, np.arange(rehearsed.lengths.sum()))
    return tokenizer, EncodedTexts.join([own, rehearsed])


def _add_english_words(
    model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, marked: list[str], false_alarms: list[str]
) -> Any:
    """The words of marked spans join the vocabulary. Only their vectors, and those of false alarms, are trained."""

    def words(forms: list[str]) -> Iterable[str]:
        pieces = zip(prepared := tokenizer.prepare(forms), tokenizer.split(prepared), strict=True)
        return [plain_form(form[start:end]) for form, offsets in pieces for start, end in offsets[1:-1]]

    tokenizer = with_words(tokenizer, words(marked))
    features: Any = model.encoder.features
    model.config.vocab_size = len(tokenizer)
    if "unigram" in features.embeddings and model.config.num_unigrams is None:
        features.num_unigrams = len(tokenizer)
        grow_embedding(features.embeddings["unigram"], len(tokenizer))
    if "word_vectors" in features.embeddings:
        grow_embedding(vectors := features.embeddings["word_vectors"], len(tokenizer))
        trained = torch.zeros(len(tokenizer), 1)
        trained[tokenizer.convert_tokens_to_ids(words(marked + false_alarms))] = 1
        trained[: len(SPECIAL_TOKENS)] = 0
        vectors.weight.register_hook(lambda gradient: gradient * trained.to(gradient.device))
    return tokenizer


def _lengthen_phrases(model: TaggerPreTrainedModel, longest: int) -> None:
    model.config.max_phrase_length = max(model.config.max_phrase_length, min(longest, _LONGEST_PHRASE))
    for module in model.modules():
        if isinstance(module, WordList):
            module.max_length = model.config.max_phrase_length
