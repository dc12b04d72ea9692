"""Tiny models with odd sizes, random weights and filled tables."""

import json
from functools import partial

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModel, RobertaConfig, RobertaModel, RobertaTokenizer

from slang_models.glossary.abuse import AbuseTerms
from slang_models.glossary.entries import Sense
from slang_models.glossary.matching import listed_terms
from slang_models.modeling.abuse.featurizer import SPAN_TYPES
from slang_models.modeling.abuse.tokenization_abuse import AbuseTokenizer
from slang_models.modeling.english.configuration_bilstm import ADDED_FEATURES, PAPER_FEATURES
from slang_models.modeling.english.tokenization_english import EnglishSlangTokenizer
from slang_models.modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from slang_models.modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from slang_models.modeling.text.featurizer import SPECIAL_TOKENS
from slang_models.modeling.text.hashing import hash_text
from slang_models.training.tagger.examples import encode_rows
from slang_models.training.tagger.word_lists import Tally

ROWS = [
    {"text": "that party was lit", "spans": [{"start": 15, "end": 18, "type": "NEW_SENSE"}]},
    {"text": "she lit the lamp", "spans": []},
    {"text": "no cap that was fun", "spans": [{"start": 0, "end": 6, "type": "NEW_SENSE"}]},
    {"text": "lol that was the lamp", "spans": [{"start": 0, "end": 3, "type": "NEW_WORD"}]},
]
TEXTS = [row["text"] for row in ROWS]
ENGLISH_SIZES = {
    "num_unigrams": 7,
    "num_bigrams": 3,
    "unigram_size": 5,
    "bigram_size": 3,
    "feature_size": 3,
    "char_size": 3,
    "char_cnn_size": 5,
    "word_vector_size": 3,
    "projection_size": 11,
    "lstm_size": 7,
    "num_pos_words": 5,
    "pos_embedding_size": 3,
    "pos_hidden_size": 5,
    "window_size": 13,
    "window_margin": 3,
}


def randomise(model):
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.6)
    return model.eval()


def tiny_english(model_type="slang-bilstm-crf", **settings):
    tokenizer = EnglishSlangTokenizer.from_texts(TEXTS, vocab_size=50, min_count=1)
    settings = {"features": [*PAPER_FEATURES, *ADDED_FEATURES], "pos_tags": ["NN", "VB"], **ENGLISH_SIZES, **settings}
    model = AutoModel.from_config(AutoConfig.for_model(model_type, vocab_size=len(tokenizer), **settings))
    features = model.encoder.features
    hashes = tokenizer.featurizer.encode_texts(TEXTS).inputs["word_hashes"]
    if hasattr(features, "collocations"):
        features.count_collocations(hashes, model.config, max_bigrams=9)
    if features.pos_tagger:
        features.pos_tagger.count((word, 1 + at % 2) for at, word in enumerate(hashes.tolist()))
    if hasattr(features, "dictionary"):
        features.dictionary.fill({hash_text("lit"): (7,), hash_text("lamp"): (3,)})
    Tally(model, encode_rows(ROWS, tokenizer.featurizer, model.config.label2id)).fill()
    return randomise(model), tokenizer


JAPANESE_TEXTS = ["また鯖落ちてて草", "庭の草を刈る", "それな ガチで草"]
JAPANESE_ROWS = [{"text": JAPANESE_TEXTS[0], "spans": [{"start": 7, "end": 8, "type": "NEW_SENSE"}]}]


def tiny_japanese_model(model_type, **settings):
    texts = TEXTS + JAPANESE_TEXTS
    tokenizer = JapaneseSlangTokenizer.from_vocabulary("".join(texts))
    words = list(
        dict.fromkeys([*SPECIAL_TOKENS, *(word for words in tokenizer.featurizer.split_words(texts) for word in words)])
    )
    sizes = {"vocab_size": len(tokenizer), "num_words": len(words), "embedding_size": 5, "elmo_size": 6}
    model = AutoModel.from_config(AutoConfig.for_model(model_type, **sizes | settings))
    embeddings = getattr(model, "encoder", model).embeddings
    embeddings.fill(words, embeddings.words.weight, embeddings.characters.weight)
    return randomise(model), tokenizer


def tiny_japanese(**settings):
    features = ["characters", "elmo", "word_list", "dictionary", "segmentation"]
    sizes = {"feature_size": 3, "lstm_size": 7, "window_size": 29, "window_margin": 3}
    model, tokenizer = tiny_japanese_model("slang-ja-elmo-crf", **{"features": features} | sizes | settings)
    examples = encode_rows(JAPANESE_ROWS, tokenizer.featurizer, model.config.label2id)
    Tally(model, examples).fill()
    return model, tokenizer


def tiny_hinglish(**settings):
    tokenizer = HinglishTokenizer.from_vocabulary(["lit", "lol", "tht"], own_forms={"lamp": "lmp'"}, maskable=["lol"])
    sizes = {"vocab_size": len(tokenizer), "embedding_size": 5, "lstm_size": 7, "dense_sizes": [9, 11]}
    settings = {"num_subwords": 13, "pooling": "max", "window_size": 16} | settings
    return randomise(AutoModel.from_config(AutoConfig.for_model("hinglish-abuse-lstm", **sizes | settings))), tokenizer


def tiny_abuse(**settings):
    tokenizer = AbuseTokenizer.from_vocabulary(["lit", "lol", "that"], own_sounds={"that": "dat"}, abusive=["lamp"])
    sizes = {"vocab_size": len(tokenizer), "num_subwords": 13, "embedding_size": 5, "lstm_size": 7}
    settings = {"window_size": 16, "window_margin": 3} | settings
    model = AutoModel.from_config(AutoConfig.for_model("hinglish-abuse-spans", **sizes | settings))
    senses = [Sense("lamp", kind="THREAT"), Sense("no cap", use="often")]
    model.glossary.table = AbuseTerms(senses, tokenizer.featurizer, SPAN_TYPES, guess=False).table()
    return randomise(model), tokenizer


def tiny_transformer():
    """An encoder with no head, which reads 18 tokens at most."""
    pieces = ByteLevelBPETokenizer(add_prefix_space=True)
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator(
        [*TEXTS, "my feels is sick"], min_frequency=1, special_tokens=special, show_progress=False
    )
    learned = json.loads(pieces.to_str())["model"]
    tokenizer = RobertaTokenizer(learned["vocab"], list(map(tuple, learned["merges"])), add_prefix_space=True)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1, "intermediate_size": 16}
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    config = RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=20, **sizes, **no_dropout)
    torch.manual_seed(0)
    return RobertaModel(config), tokenizer


def with_glossary(build, **settings):
    model, tokenizer = build(**settings)
    terms = listed_terms(["lit", "no cap", "草", "それな"], tokenizer.featurizer)
    model.set_glossary(terms, {"unlisted": -0.5, "rarely": 0.0, "often": 1.5, "always": 3.0})
    return model, tokenizer


TINY_TAGGERS = {
    "english-crf": partial(with_glossary, tiny_english),
    "english-mlp": partial(tiny_english, "slang-bilstm-mlp"),
    "japanese-character": partial(with_glossary, tiny_japanese, level="character"),
    "japanese-word": partial(tiny_japanese, level="word", combination="concatenation"),
}
TINY_MODELS = TINY_TAGGERS | {
    "hinglish": tiny_hinglish,
    "abuse": tiny_abuse,
    "elmo": partial(tiny_japanese_model, "slang-ja-elmo", softmax_cutoffs=[5, 9], elmo_size=10),
}
