"""Trains a tagger, and scores it on spans, not tags."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import nn
from transformers import EvalPrediction, TrainingArguments

from ...evaluation.scores import score_tagger
from ...inference.pretrained import featurizer_of
from ...modeling.featurizers import has_spaces
from ...modeling.layers.tensors import Tensors
from ...modeling.tagger import TaggerPreTrainedModel
from ...modeling.text.decoding import softmax
from ...modeling.text.encoded_texts import EncodedTexts
from ...modeling.tokenization import FeatureTokenizer
from ...spans import Row, tags_to_spans
from ..batches import Examples
from ..trainer import ReproducibleTrainer
from .examples import encode_rows


class TaggerTrainer(ReproducibleTrainer):
    """The model is one of our taggers or a `SubwordTagger`."""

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
        """The learning rate of the model's `own_word_weights` is `word_vector_boost` times that of the rest."""
        self.word_vector_boost = word_vector_boost
        featurizer, texts = featurizer_of(tokenizer), [row["text"] for row in validation]

        def compute_metrics(output: EvalPrediction) -> dict[str, float]:
            logits = output.predictions[0] if isinstance(output.predictions, tuple) else output.predictions
            encoded = featurizer.encode_texts(texts)
            probabilities = softmax(logits[np.arange(logits.shape[1]) < encoded.lengths[:, None]])
            predictions = tags_to_spans(probabilities.argmax(1), probabilities, texts, encoded, model.scheme)
            return score_tagger(predictions, validation, by_character=not has_spaces(model.config.language))

        super().__init__(
            model,
            arguments,
            train_dataset=Examples(examples),
            eval_dataset=Examples(encode_rows(validation, featurizer, model.config.label2id)) if validation else None,
            processing_class=tokenizer if isinstance(tokenizer, FeatureTokenizer) else None,
            compute_metrics=compute_metrics,
        )

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        optimizer = super().create_optimizer(*args, **kwargs)
        boosted = self.model.own_word_weights() if isinstance(self.model, TaggerPreTrainedModel) else []
        if boosted and self.word_vector_boost != 1:
            for group in optimizer.param_groups:
                group["params"] = [weight for weight in group["params"] if not any(weight is own for own in boosted)]
            rate = self.word_vector_boost * self.args.learning_rate
            optimizer.add_param_group({"params": boosted, "lr": rate, "weight_decay": 0.0})
        return optimizer

    def compute_loss(self, model: nn.Module, inputs: Tensors, return_outputs: bool = False, **unused: Any) -> Any:
        output = model(**inputs, loss_only=not return_outputs)
        return (output["loss"], output) if return_outputs else output["loss"]
