"""The `Trainer` that every script uses: the same batches on any number of processes, and exact resuming."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils.data import Sampler, SequentialSampler
from transformers import EarlyStoppingCallback, Trainer, TrainerCallback, TrainerState, TrainingArguments

from ..modeling.layers.tensors import Tensors
from .batches import Batches, GlobalBatchSampler

logger = logging.getLogger(__name__)
LATEST = "latest"
_STATE = "trainer_state.json"


class ReproducibleTrainer(Trainer):
    """
    Args:
        replicated: Gives every process the whole batch, so that even dropout doesn't depend on their number.
    """

    def __init__(
        self, model: nn.Module, arguments: TrainingArguments, *, replicated: bool = False, **parts: Any
    ) -> None:
        self.replicated = replicated
        if arguments.n_gpu > 1:
            # `Trainer` would use `DataParallel`, which multiplies the batch, and which ELMo can't run under.
            arguments._n_gpu = 1
            logger.warning("Training on one GPU. To use them all, start with `accelerate launch --multi_gpu`.")
        callbacks: list[TrainerCallback] = [
            _SeedEachStep(0 if replicated else arguments.process_index),
            _StopIfDiverged(),
        ]
        if arguments.load_best_model_at_end and (patience := getattr(arguments, "early_stopping_patience", 0)):
            callbacks.append(EarlyStoppingCallback(patience))
        super().__init__(model, arguments, data_collator=_whole, callbacks=callbacks, **parts)

    def fit(self) -> None:
        """Train, or go on from where `resume_from_checkpoint` says."""
        checkpoint = self._checkpoint_to_resume()
        state = checkpoint and _read_state(checkpoint)
        if state and self._is_finished(state):
            # `train` would take another step.
            logger.info("%s is the end of this run. To train on, raise --num_train_epochs or --max_steps.", checkpoint)
            best = self.args.load_best_model_at_end and state["best_model_checkpoint"]
            self._load_from_checkpoint(str(Path(str(checkpoint)).with_name(Path(best).name) if best else checkpoint))
        else:
            self.train(resume_from_checkpoint=checkpoint and str(checkpoint))

    def _is_finished(self, state: dict[str, Any]) -> bool:
        """Whether a run had stopped, and no more steps are asked for now than were then."""
        steps_per_epoch = round(state["global_step"] / state["epoch"])
        wanted = self.args.max_steps if self.args.max_steps > 0 else self.args.num_train_epochs * steps_per_epoch
        has_stopped = state["stateful_callbacks"]["TrainerControl"]["args"]["should_training_stop"]
        return has_stopped and wanted <= state["max_steps"]

    def _checkpoint_to_resume(self) -> Path | None:
        wanted = self.args.resume_from_checkpoint
        if wanted == LATEST:
            saved = [path for path in Path(self.args.output_dir).glob("checkpoint-*") if path.name[11:].isdigit()]
            whole = [path for path in saved if _read_state(path)]
            self.accelerator.wait_for_everyone()
            for cut_short in set(saved) - set(whole) if self.args.should_save else ():
                shutil.rmtree(cut_short)
            return max(whole, key=lambda path: int(path.name[11:]), default=None)
        if wanted and not _read_state(Path(wanted)):
            raise ValueError(f"{wanted} is not a whole checkpoint. Use --resume_from_checkpoint {LATEST}.")
        return Path(wanted) if wanted else None

    def _get_train_sampler(self, train_dataset: Batches) -> Sampler[int]:
        processes = self.args.world_size
        size = self._train_batch_size * (1 if self.replicated else processes * self.args.gradient_accumulation_steps)
        return GlobalBatchSampler(
            train_dataset.lengths,
            size,
            seed=self.args.seed,
            epoch=lambda: int(self.state.epoch or 0),
            copies=processes if self.replicated else 1,
        )

    def _get_eval_sampler(self, eval_dataset: Batches) -> Sampler[int]:
        # Predictions are matched to their rows by position.
        return SequentialSampler(eval_dataset)

    def _get_collator_with_removed_columns(self, data_collator: Any, description: str | None = None) -> Any:
        return data_collator

    def floating_point_ops(self, inputs: Tensors) -> int:
        # The stock estimate is for transformers, and walks over all the parameters at each step.
        return 0

    def _save_rng_state(self, output_dir: str) -> None:
        """Each step is seeded, so there is no state to keep, and no process but the main one writes."""

    def _load_rng_state(self, checkpoint: str | None) -> None:
        """See `_save_rng_state`."""


class _SeedEachStep(TrainerCallback):
    def __init__(self, process: int) -> None:
        self.process = process

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, *others: Any, **parts: Any) -> None:
        # `torch.manual_seed` takes milliseconds to note its caller for each kind of device that is not in use.
        seed = torch.default_generator.manual_seed if args.device.type == "cpu" else torch.manual_seed
        seed(hash((args.seed, state.global_step, self.process)) % 2**32)


class _StopIfDiverged(TrainerCallback):
    """`Trainer` would log a loss of zero, go on to the end, and save a model that finds nothing."""

    def on_log(
        self, args: TrainingArguments, state: TrainerState, *others: Any, model: nn.Module, **parts: Any
    ) -> None:
        if not torch.stack([parameter.isfinite().all() for parameter in model.parameters()]).all():
            raise ValueError(
                f"Training diverged by step {state.global_step}: some weights are not finite. "
                "Lower --learning_rate, or train without --bf16."
            )


def _whole(batch: Tensors) -> Tensors:
    return batch


def _read_state(checkpoint: Path) -> dict[str, Any] | None:
    """`Trainer` writes its state last, so a checkpoint is whole if that file is."""
    try:
        return json.loads((checkpoint / _STATE).read_bytes())
    except (OSError, ValueError):
        return None
