"""Trains a tagger on labelled rows with `transformers.Trainer`."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.utils.data import Sampler, SequentialSampler
from transformers import EvalPrediction, Trainer, TrainingArguments

from ..metrics import score_tagger, slang_forms
from ..modeling.tagger import TaggerPreTrainedModel
from ..modeling.tokenization import FeatureTokenizer
from ..spans import Row, logits_to_spans
from .examples import Example, Views, collate, encode_rows


class TaggerTrainer(Trainer):
    """Takes rows of `text` and `spans`, counts the model's word lists from them, and scores spans, not tags."""

    def __init__(
        self,
        model: TaggerPreTrainedModel,
        tokenizer: FeatureTokenizer,
        arguments: TrainingArguments,
        *,
        train_rows: Sequence[Row],
        validation_rows: Sequence[Row],
        views: Views,
    ) -> None:
        examples = views.examples(train_rows, model, tokenizer, random.Random(arguments.seed))
        super().__init__(
            model,
            arguments,
            data_collator=collate,
            train_dataset=examples,
            eval_dataset=validation_rows,
            processing_class=tokenizer,
        )
        self.seen_forms = slang_forms(train_rows)

    def evaluate(self, eval_dataset: Sequence[Row] | None = None, *args: Any, **kwargs: Any) -> dict[str, float]:
        """Score labelled rows; by default, the validation rows."""
        rows = self.eval_dataset if eval_dataset is None else eval_dataset
        offsets = self.processing_class.encode_texts([row["text"] for row in rows]).offsets

        def compute_metrics(output: EvalPrediction) -> dict[str, float]:
            logits = torch.from_numpy(output.predictions)
            # Joining the batches padded them with ties, which must read as `O`.
            logits[..., self.model.scheme.outside] += logits.amax(-1) == logits.amin(-1)
            predictions = logits_to_spans(logits, offsets, self.model.scheme)
            return score_tagger(predictions, rows, self.seen_forms, by_character=self.model.config.language == "ja")

        self.compute_metrics = compute_metrics
        return super().evaluate(encode_rows(rows, self.processing_class, self.model.config.label2id), *args, **kwargs)

    def _get_eval_sampler(self, eval_dataset: Sequence[Example]) -> Sampler[int]:
        # Grouping by length would shuffle the predictions, which are matched to the rows by position.
        return SequentialSampler(eval_dataset)
