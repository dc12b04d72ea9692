"""Builds and trains the Hinglish classifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import EvalPrediction, Trainer, TrainingArguments, set_seed

from ...data_builders.files import SourceFiles
from ...evaluation.scores import score_classifier
from ...inference.batching import chunks
from ...modeling.base import TextPreTrainedModel
from ...modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification as HinglishLstm
from ...modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.text.featurizer import SPECIAL_TOKENS
from ...modeling.tokenization import FeatureTokenizer
from ...spans import Corpus, Row
from ..batches import Examples, compact
from ..trainer import LATEST, ReproducibleTrainer
from ..word2vec import gensim_word2vec
from ..word_vectors import reduce_input_embeddings, standardise
from .glove import WINDOW, train_glove
from .recipe import ClassifierRecipe
from .tokenizers import build_tokenizer

Corpora = Mapping[str, Corpus]
CLASSIFIER_DEFAULTS = {
    "load_best_model_at_end": True,
    "metric_for_best_model": "macro_f1",
}


@dataclass
class Vocabulary:
    """A tokenizer, and the vectors that its words start from. Runs of a grid share it."""

    tokenizer: HinglishTokenizer
    vectors: Tensor | None

    @classmethod
    def build(
        cls, recipe: ClassifierRecipe, corpora: Corpora, files: SourceFiles, like: TrainingArguments
    ) -> "Vocabulary":
        set_seed(like.seed)
        config = recipe.model_config()
        rows = [row for name in recipe.embedding_corpora or [recipe.corpus] for row in corpora[name]["train"]]
        tokenizer = build_tokenizer(recipe.preprocessing, rows, files, config.vocab_size)
        words, size = tokenizer.tokens(), config.embedding_size
        if recipe.embeddings == "random":
            return cls(tokenizer, None)
        if recipe.embeddings == "pretrained":
            return cls(tokenizer, reduce_input_embeddings(recipe.pretrained_model, words, size))

        encoded = encode_posts([row["text"] for row in rows], tokenizer)
        sentences = [encoded.row(index)["input_ids"][1:-1].tolist() for index in range(len(rows))]
        if recipe.embeddings == "glove":
            vectors = train_glove(sentences, len(words), size, epochs=recipe.embedding_epochs, like=like)
        else:
            # One worker, so that every process of a distributed run gets the same vectors.
            trained = gensim_word2vec(
                sentences=sentences,
                vector_size=size,
                window=WINDOW,
                sg=1,
                min_count=1,
                epochs=recipe.embedding_epochs,
                workers=1,
                seed=like.seed,
            ).wv
            vectors = torch.zeros(len(words), size)
            vectors[trained.index_to_key] = torch.from_numpy(trained.vectors)
        return cls(tokenizer, standardise(vectors))

    def new_model(self, recipe: ClassifierRecipe, seed: int) -> HinglishLstm:
        set_seed(seed)
        config = recipe.model_config()
        config.vocab_size = len(self.tokenizer)
        model = HinglishLstm(config)
        if self.vectors is not None:
            if self.vectors.shape != model.words.weight.shape:
                raise ValueError("A grid can't vary embedding_size, since its runs share their vectors.")
            model.words.weight.data[len(SPECIAL_TOKENS) :] = self.vectors[len(SPECIAL_TOKENS) :]
        return model


def encode_posts(texts: Sequence[str], tokenizer: FeatureTokenizer) -> EncodedTexts:
    return EncodedTexts.join([compact(tokenizer.featurizer.encode_texts(some)) for some in chunks(texts)])


def labelled_posts(rows: Sequence[Row], tokenizer: FeatureTokenizer) -> Examples:
    return Examples(encode_posts([row["text"] for row in rows], tokenizer), np.array([row["label"] for row in rows]))


def train_on(
    model: TextPreTrainedModel,
    tokenizer: FeatureTokenizer,
    arguments: TrainingArguments,
    train: Examples,
    validation: Sequence[Row],
    trainer_class: Callable[..., ReproducibleTrainer] = ReproducibleTrainer,
) -> Trainer:
    """The `label` of a validation row is a place in the model's labels."""

    def score(output: EvalPrediction) -> dict[str, float]:
        return score_classifier(output.predictions.argmax(-1).tolist(), output.label_ids.tolist(), model.config.labels)

    trainer = trainer_class(
        model,
        arguments,
        train_dataset=train,
        eval_dataset=labelled_posts(validation, tokenizer) if validation else None,
        processing_class=tokenizer,
        compute_metrics=score,
        # Adam's weight decay is the paper's L2 penalty, which AdamW's is not.
        optimizer_cls_and_kwargs=(torch.optim.Adam, {"lr": arguments.learning_rate, "fused": True}),
    )
    # Otherwise it would look for every argument of `forward` that has "label" in its name.
    trainer.label_names = ["labels"]
    trainer.fit()
    return trainer


def train_stage(
    model: HinglishLstm,
    tokenizer: HinglishTokenizer,
    corpus: Corpus,
    arguments: TrainingArguments,
    repeats: Mapping[str, int],
) -> Trainer:
    rows = [row for row in corpus["train"] for _ in range(repeats.get(row["source"], 1))]
    return train_on(model, tokenizer, arguments, labelled_posts(rows, tokenizer), corpus["validation"])


def fit_classifier(
    recipe: ClassifierRecipe, vocabulary: Vocabulary, corpora: Corpora, arguments: TrainingArguments
) -> Trainer:
    """Train a new model: on the corpus to transfer from, if there is one, and then on the recipe's own."""
    model = vocabulary.new_model(recipe, arguments.seed)
    if first := recipe.first_stage():
        settings = {
            "output_dir": str(Path(arguments.output_dir, first.corpus)),
            "resume_from_checkpoint": arguments.resume_from_checkpoint and LATEST,
        }
        train_stage(
            model,
            vocabulary.tokenizer,
            corpora[first.corpus],
            with_settings(arguments, settings | first.training),
            recipe.repeats,
        )
        set_seed(arguments.seed)
        model.replace_last_layers(first.dense_size, freeze=first.freeze)
    return train_stage(model, vocabulary.tokenizer, corpora[recipe.corpus], arguments, recipe.repeats)


def with_settings(arguments: TrainingArguments, settings: Mapping[str, Any]) -> TrainingArguments:
    try:
        return replace(arguments, **settings)
    except TypeError as error:
        raise ValueError(f"The recipe has a wrong training setting: {error}") from error


def calibrate(trainer: Trainer, label_weights: Sequence[float]) -> None:
    """Scale the logits by the temperature that gives the lowest validation loss, then weigh the labels."""
    output = trainer.predict(trainer.eval_dataset)
    logits, labels = torch.from_numpy(output.predictions), torch.from_numpy(output.label_ids)
    temperature = min(np.geomspace(0.5, 4, 43), key=lambda candidate: cross_entropy(logits / candidate, labels).item())
    for parameter in trainer.model.dense[-1].parameters():
        parameter.data /= temperature
    bias = trainer.model.dense[-1].bias.data
    bias += bias.new_tensor(label_weights).log()
