"""Adversarial training (Miyato, Dai and Goodfellow, 2017), which keeps a model from leaning on single rare words."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...modeling.layers.tensors import Tensors
from ..trainer import ReproducibleTrainer


class AdversarialTrainer(ReproducibleTrainer):
    """Half of the steps learn from word vectors that were moved by `step`, the way that raises the post's loss most."""

    def __init__(self, *arguments: Any, step: float, **parts: Any) -> None:
        super().__init__(*arguments, **parts)
        self.step = step

    def compute_loss(self, model: nn.Module, inputs: Tensors, *others: Any, **options: Any) -> Any:
        if not model.training or not self.step or self.state.global_step % 2:
            return super().compute_loss(model, inputs, *others, **options)
        vectors: list[Tensor] = []

        def note(_: nn.Module, __: Any, output: Tensor) -> Tensor:
            vectors.append(output.detach().requires_grad_())
            return vectors[-1]

        # Both passes get the same dropout.
        device = self.args.device
        with (
            torch.random.fork_rng([device] if device.type == "cuda" else []),
            self.model.vectors.register_forward_hook(note),
        ):
            gradients = torch.autograd.grad(self.model(**inputs).loss, vectors)
        pushes = (self.step * normalize(own.float().flatten(1)).view_as(own).to(own) for own in gradients)
        with self.model.vectors.register_forward_hook(lambda _, __, output: output + next(pushes)):
            return super().compute_loss(model, inputs, *others, **options)
