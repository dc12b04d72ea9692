"""Trains a tagger, and scores it on spans, not tags."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from transformers import EvalPrediction, TrainingArguments

from ...metrics import score_tagger
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.tokenization import FeatureTokenizer
from ...spans import Row, logits_to_spans
from ..batches import Batch, Examples
from ..trainer import ReproducibleTrainer
from .examples import encode_rows


class TaggerTrainer(ReproducibleTrainer):
    """The model is one of our taggers or a `SubwordTagger`, and the tokenizer is of the same kind."""

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        arguments: TrainingArguments,
        examples: EncodedTexts,
        validation: Sequence[Row],
        *,
        word_vector_boost: float = 1.0,
    ) -> None:
        """The learning rate of English word vectors is `word_vector_boost` times that of the rest."""
        self.word_vector_boost = word_vector_boost

        def compute_metrics(output: EvalPrediction) -> dict[str, float]:
            logits = torch.from_numpy(
                output.predictions[0] if isinstance(output.predictions, tuple) else output.predictions
            )
            # Joining the batches padded them with ties, which must read as `O`.
            logits[..., model.scheme.outside] += logits.amax(-1) == logits.amin(-1)
            offsets = tokenizer.encode_texts([row["text"] for row in validation]).offsets
            predictions = logits_to_spans(logits, offsets.__getitem__, model.scheme)
            return score_tagger(predictions, validation, by_character=model.config.language == "ja")

        super().__init__(
            model,
            arguments,
            train_dataset=Examples(examples),
            eval_dataset=Examples(encode_rows(validation, tokenizer, model.config.label2id)) if validation else None,
            processing_class=tokenizer if isinstance(tokenizer, FeatureTokenizer) else None,
            compute_metrics=compute_metrics,
        )

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        optimizer = super().create_optimizer(*args, **kwargs)
        boosted = [weight for name, weight in self.model.named_parameters() if "word_vectors" in name]
        if boosted and self.word_vector_boost != 1:
            for group in optimizer.param_groups:
                group["params"] = [weight for weight in group["params"] if weight is not boosted[0]]
            rate = self.word_vector_boost * self.args.learning_rate
            optimizer.add_param_group({"params": boosted, "lr": rate, "weight_decay": 0.0})
        return optimizer

    def compute_loss(self, model: nn.Module, inputs: Batch, return_outputs: bool = False, **unused: Any) -> Any:
        output = model(**inputs, loss_only=not return_outputs)
        return (output["loss"], output) if return_outputs else output["loss"]
