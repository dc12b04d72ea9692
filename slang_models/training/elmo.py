"""Pre-trains the Japanese language model."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler
from transformers import EvalPrediction, Trainer, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler

from ..modeling.japanese.configuration_elmo import SlangElmoConfig
from ..modeling.japanese.modeling_elmo import SlangElmoModel
from ..modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from .examples import Example
from .word2vec import read_vectors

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


class Lines(Dataset[str]):
    def __init__(self, lines: Sequence[str]) -> None:
        self.pieces = [line[at : at + LONGEST_LINE] for line in lines for at in range(0, len(line), LONGEST_LINE)]

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, index: int) -> str:
        return self.pieces[index]


class ElmoTrainer(Trainer):
    """Tokenizes each batch when it is needed, and reports each direction's perplexity on each held-out set."""

    def __init__(
        self,
        model: SlangElmoModel,
        tokenizer: JapaneseSlangTokenizer,
        arguments: TrainingArguments,
        *,
        train_lines: Sequence[str],
        held_out: Mapping[str, Sequence[str]],
    ) -> None:
        def collate(lines: list[str]) -> Example:
            batch = tokenizer.encode_texts(lines).batch(np.arange(len(lines)))
            return {name: torch.from_numpy(values) for name, values in batch.items()}

        super().__init__(
            model,
            arguments,
            data_collator=collate,
            train_dataset=Lines(train_lines),
            eval_dataset={name: Lines(lines) for name, lines in held_out.items()},
            processing_class=tokenizer,
            compute_metrics=perplexities,
        )

    def _get_train_sampler(self, train_dataset: Lines) -> Sampler[int]:
        return LengthGroupedSampler(self.args.train_batch_size, lengths=list(map(len, train_dataset.pieces)))

    def prediction_step(self, *args: object, **kwargs: object) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        # Trainer computes metrics only where there are labels, and here the text is its own.
        loss, sentence_losses, _ = super().prediction_step(*args, **kwargs)
        return loss, sentence_losses, sentence_losses


def perplexities(output: EvalPrediction) -> dict[str, float]:
    forward, backward, words = output.predictions.sum(0, dtype=np.float64)
    return {"forward_perplexity": math.exp(forward / words), "backward_perplexity": math.exp(backward / words)}
