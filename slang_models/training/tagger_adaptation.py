"""Teaches one of our trained taggers a user's rows, while it rehearses what it knows."""

import random
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import torch

from ..ambiguity import find_uses
from ..data_builders.own_labels import read_written
from ..metrics import slang_forms, span_form
from ..modeling.encoded_texts import EncodedTexts
from ..modeling.english.pos_tagger import PosTagger
from ..modeling.english.spelling import plain_form
from ..modeling.japanese.joint_embeddings import JointEmbeddings
from ..modeling.layers.bilm import BidirectionalLanguageModel
from ..modeling.layers.word_list import WordList
from ..modeling.tagger import TaggerPreTrainedModel
from ..modeling.tokenization import FeatureTokenizer
from ..spans import Row, span_types
from ..tagging import SlangTaggingPipeline
from .augmentation import transplant
from .examples import Views, encode_rows
from .growth import add_span_types, grow_embedding, with_words
from .word_lists import find_word_lists, tables_of

ADAPTATION_DEFAULTS = {"num_train_epochs": 3, "learning_rate": 1e-3, "warmup_steps": 20}
_FEWEST_OWN_EXAMPLES = 500
_MOST_VIEWS = 10
_FEWEST_REHEARSED = 2500
_TRANSPLANTS = 150
_LONGEST_PHRASE = 16
_WEIGHT_OF_A_MISS = 10
_SPAN_KEY = itemgetter("start", "end", "type")


def adapt_tagger(
    model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, rows: Sequence[Row], seed: int
) -> tuple[FeatureTokenizer, EncodedTexts]:
    """Grow the model for `rows`, and give its new tokenizer and the examples to train it on."""
    generator, tagger = random.Random(seed), SlangTaggingPipeline(model=model, tokenizer=tokenizer, device="cpu")
    taught = _taught_forms(tagger, rows)
    rehearsal = _rehearsal_rows(tagger, taught, len(rows), generator)
    # Where the user has shown a form in both senses, its context matters, and must stay as they gave it.
    literal = {form for _, form, _, is_slang in find_uses(rows, taught, tokenizer.word_offsets) if not is_slang}
    transplanted = transplant(rows, taught - literal, rehearsal, _TRANSPLANTS, generator)
    add_span_types(model, span_types(rows))
    for module in model.modules():
        if isinstance(module, PosTagger | JointEmbeddings | BidirectionalLanguageModel):
            module.requires_grad_(False)
    if model.config.language == "en":
        tokenizer = _add_english_words(model, tokenizer, rows)
    _lengthen_phrases(model, tokenizer, rows)

    word_lists = find_word_lists(model)
    views = Views(count=min(-(-_FEWEST_OWN_EXAMPLES // len(rows)), _MOST_VIEWS), recased_share=0.2)
    own = views.examples(rows, model, tokenizer, seed, known=tables_of(word_lists) if word_lists else None)
    rehearsed = encode_rows(rehearsal + transplanted, tokenizer, model.config.label2id)
    if word_lists is not None:
        inputs = {name: torch.from_numpy(rehearsed.inputs[name]).long()[None] for name in word_lists}
        rehearsed.inputs["word_list_features"] = word_lists(inputs)[0].numpy().astype(np.float16)
    return tokenizer, EncodedTexts.join([own, rehearsed])


def _taught_forms(tagger: SlangTaggingPipeline, rows: Sequence[Row]) -> set[str]:
    """The forms that the model misses, or gives another type, in more than a few of their spans."""
    lead: Counter[str] = Counter()
    for row, result in zip(rows, tagger.detect([row["text"] for row in rows]), strict=True):
        found = set(map(_SPAN_KEY, result["spans"]))
        for span in row["spans"]:
            lead[span_form(row["text"], span)] += -1 if _SPAN_KEY(span) in found else _WEIGHT_OF_A_MISS
    return set(+lead)


def _rehearsal_rows(tagger: SlangTaggingPipeline, taught: set[str], count: int, generator: random.Random) -> list[Row]:
    """Our written sentences, as the model tags them now. On a taught form, the user's rows have the last word."""
    texts = [row["text"] for row in read_written(tagger.language)]
    rows = [
        {"text": text, "spans": []} for text in generator.sample(texts, min(max(count, _FEWEST_REHEARSED), len(texts)))
    ]
    with_taught = {number for number, *_ in find_uses(rows, taught, tagger.tokenizer.word_offsets)}
    return tagger.detect([row["text"] for number, row in enumerate(rows) if number not in with_taught])


def _add_english_words(model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, rows: Sequence[Row]) -> Any:
    """Only the words of spans join the vocabulary, which is published, and only their vectors are trained."""
    forms = sorted(slang_forms(rows))
    pieces = zip(forms, tokenizer.find_offsets(tokenizer.prepare(forms)), strict=True)
    words = [plain_form(form[start:end]) for form, offsets in pieces for start, end in offsets[1:-1]]
    tokenizer = with_words(tokenizer, words)
    features: Any = model.encoder.features
    model.config.vocab_size = len(tokenizer)
    if "unigram" in features.embeddings and model.config.num_unigrams is None:
        features.num_unigrams = len(tokenizer)
        grow_embedding(features.embeddings["unigram"], len(tokenizer))
    if "word_vectors" in features.embeddings:
        grow_embedding(vectors := features.embeddings["word_vectors"], len(tokenizer))
        trained = torch.zeros(len(tokenizer), 1).index_fill_(0, torch.tensor(tokenizer.convert_tokens_to_ids(words)), 1)
        vectors.weight.register_hook(lambda gradient: gradient * trained.to(gradient.device))
    return tokenizer


def _lengthen_phrases(model: TaggerPreTrainedModel, tokenizer: FeatureTokenizer, rows: Sequence[Row]) -> None:
    longest = int(tokenizer.encode_texts(sorted(slang_forms(rows))).lengths.max()) - 2
    model.config.max_phrase_length = max(model.config.max_phrase_length, min(longest, _LONGEST_PHRASE))
    for module in model.modules():
        if isinstance(module, WordList):
            module.max_length = model.config.max_phrase_length
