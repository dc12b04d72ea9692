"""Builds an untrained English tagger: its vocabulary, POS tagger, count tables and word vectors."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from transformers import AutoModelForTokenClassification, TrainingArguments

from ...data_builders.files import SourceFiles
from ...data_builders.own_labels import unlabelled
from ...data_builders.sources.ewt import read_ewt
from ...data_builders.sources.social_media import read_goemotions, read_tweeteval
from ...data_builders.sources.wiktionary import Wiktionary
from ...inference.batching import chunks
from ...modeling.english.configuration_bilstm import SlangBiLstmConfig
from ...modeling.english.tokenization_english import EnglishSlangTokenizer
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.featurizer import SPECIAL_TOKENS
from ...modeling.text.hashing import hash_text
from ...spans import Row
from ..word_vectors import reduce_input_embeddings
from .pos import pos_accuracy, train_pos_tagger

logger = logging.getLogger(__name__)


@dataclass
class EnglishResources:
    """A recipe's `resources`.

    Args:
        social_text: Whether the unlabelled comments and tweets join the treebank for the vocabulary and the counts.
        max_bigrams: How many of the commonest bigrams are counted.
        pos_epochs: For the POS tagger.
        word_vectors: The model whose input embeddings give the `word_vectors` feature.
        train_word_vectors: Whether training goes on to change those vectors, which takes a teacher's many rows.
    """

    social_text: bool = False
    max_bigrams: int = 100_000
    pos_epochs: int = 8
    word_vectors: str = "FacebookAI/roberta-base"
    train_word_vectors: bool = False

    def build(
        self, config: SlangBiLstmConfig, train_rows: Sequence[Row], files: SourceFiles, arguments: TrainingArguments
    ) -> tuple[TaggerPreTrainedModel, EnglishSlangTokenizer, dict[str, float]]:
        """The model, its tokenizer, and the POS tagger's scores."""
        treebank = read_ewt(files)
        # Labelled rows stay out of the counts, or every bigram of a training row would be a known one.
        background = [sentence["text"] for sentence in treebank["train"]]
        if self.social_text:
            background += unlabelled("en", chain(read_goemotions(files), read_tweeteval(files)))
        logger.info("Counting words in %d texts", len(background))
        tokenizer = EnglishSlangTokenizer.from_texts(
            chain(background, (row["text"] for row in train_rows)), vocab_size=config.vocab_size - len(SPECIAL_TOKENS)
        )
        config.vocab_size = len(tokenizer)
        config.pos_tags = sorted({word["type"] for sentence in treebank["train"] for word in sentence["spans"]})
        model = AutoModelForTokenClassification.from_config(config)
        features = model.encoder.features

        if hasattr(features, "collocations"):
            hashes = [tokenizer.featurizer.encode_texts(part).inputs["word_hashes"] for part in chunks(background)]
            features.count_collocations(np.concatenate(hashes), config, max_bigrams=self.max_bigrams)
        if hasattr(features, "dictionary"):
            features.dictionary.fill({hash_text(word): (flags,) for word, flags in Wiktionary(files).senses.items()})
        if "word_vectors" in features.embeddings:
            vectors = features.embeddings["word_vectors"].weight.requires_grad_(self.train_word_vectors)
            vectors.data.copy_(reduce_input_embeddings(self.word_vectors, tokenizer.tokens(), config.word_vector_size))
        if features.pos_tagger is None:
            return model, tokenizer, {}
        logger.info("Training the POS tagger")
        parts = (features.pos_tagger, tokenizer.featurizer, config.pos_tags)
        train_pos_tagger(*parts, treebank["train"], epochs=self.pos_epochs, like=arguments)
        scores = {f"{split}_pos_accuracy": pos_accuracy(*parts, treebank[split]) for split in ("validation", "test")}
        return model, tokenizer, scores
