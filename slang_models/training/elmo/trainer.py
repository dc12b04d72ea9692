"""Pre-trains the Japanese language model."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from transformers import EvalPrediction, TrainingArguments

from ...modeling.japanese.configuration_elmo import SlangElmoConfig
from ...modeling.japanese.modeling_elmo import SlangElmoModel
from ...modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from ...modeling.layers.tensors import Tensors
from ...modeling.text.encoded_texts import Integers
from ..batches import Batches
from ..trainer import ReproducibleTrainer
from ..word2vec import read_vectors

# Longer lines are cut into pieces, so that one paragraph doesn't set a batch's memory.
LONGEST_LINE = 200


def build_language_model(config: SlangElmoConfig, embeddings: Path) -> tuple[SlangElmoModel, JapaneseSlangTokenizer]:
    """An untrained model whose vocabularies and vectors are those that word2vec left in `embeddings`."""
    characters, character_vectors = read_vectors(embeddings / "characters.txt")
    words, word_vectors = read_vectors(embeddings / "words.txt")
    if character_vectors.shape[1] != word_vectors.shape[1]:
        raise ValueError(f"The character and word vectors in {embeddings} must have one size.")
    config.vocab_size, (config.num_words, config.embedding_size) = len(characters), word_vectors.shape
    model = SlangElmoModel(config)
    model.embeddings.fill(words, word_vectors, character_vectors)
    model.embeddings.requires_grad_(False)
    return model, JapaneseSlangTokenizer.from_vocabulary(characters)


class Lines(Batches):
    """Tokenizes each batch when it is needed."""

    def __init__(self, lines: Sequence[str], tokenizer: JapaneseSlangTokenizer) -> None:
        self.pieces = [line[at : at + LONGEST_LINE] for line in lines for at in range(0, len(line), LONGEST_LINE)]
        self.lengths, self.tokenizer = np.fromiter(map(len, self.pieces), np.int64), tokenizer

    def batch(self, rows: Integers) -> dict[str, NDArray[Any]]:
        return self.tokenizer.featurizer.encode_texts([self.pieces[row] for row in rows]).batch(np.arange(len(rows)))


class ElmoTrainer(ReproducibleTrainer):
    """Reports each direction's perplexity on each held-out set."""

    def __init__(
        self,
        model: SlangElmoModel,
        tokenizer: JapaneseSlangTokenizer,
        arguments: TrainingArguments,
        *,
        train_lines: Sequence[str],
        held_out: Mapping[str, Sequence[str]],
    ) -> None:
        super().__init__(
            model,
            arguments,
            train_dataset=Lines(train_lines, tokenizer),
            eval_dataset={name: Lines(lines, tokenizer) for name, lines in held_out.items()},
            processing_class=tokenizer,
            compute_metrics=perplexities,
        )

    def compute_loss(self, model: nn.Module, inputs: Tensors, return_outputs: bool = False, **unused: Any) -> Any:
        """The mean over the words of all the processes, whose gradients are averaged as equals."""
        output = model(**inputs)
        words = output["sentence_losses"][:, 2].sum().detach()
        loss = output["loss"] * words / self.accelerator.reduce(words, "mean")
        return (loss, output) if return_outputs else loss

    def prediction_step(self, *args: object, **kwargs: object) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        # Trainer computes metrics only where there are labels, and here the text is its own.
        loss, sentence_losses, _ = super().prediction_step(*args, **kwargs)
        return loss, sentence_losses, sentence_losses


def perplexities(output: EvalPrediction) -> dict[str, float]:
    forward, backward, words = output.predictions.sum(0, dtype=np.float64)
    return {"forward_perplexity": math.exp(forward / words), "backward_perplexity": math.exp(backward / words)}
