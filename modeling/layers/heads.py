"""The two output layers that can sit on an encoder's hidden states."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..text.bio import IGNORED_LABEL, BioScheme
from ..text.chain import Chain
from .crf import ConditionalRandomField
from .growth import mix_outputs


class TaggingHead(nn.Module, ABC):
    """Called on hidden states (batch, time, size), a head gives tag scores (batch, time, tags)."""

    @abstractmethod
    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of each row, (batch,)."""

    @abstractmethod
    def chain(self) -> Chain:
        """What decodes the scores."""

    @abstractmethod
    def mix_tags(self, scheme: BioScheme, mixture: Tensor, is_new: Tensor) -> None:
        """Take the tags of `scheme`, each as a blend (new tags, old tags) of the old ones."""


class CrfHead(TaggingHead):
    """Equations 5 and 6: emissions read from the hidden states, and a CRF over them."""

    def __init__(self, *, input_size: int, scheme: BioScheme) -> None:
        super().__init__()
        self.emissions = nn.Linear(input_size, len(scheme.labels))
        self.crf = ConditionalRandomField(scheme)

    def forward(self, hidden_states: Tensor) -> Tensor:
        return self.emissions(hidden_states)

    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        return self.crf.negative_log_likelihood(scores, labels, mask)

    def chain(self) -> Chain:
        return self.crf.chain()

    def mix_tags(self, scheme: BioScheme, mixture: Tensor, is_new: Tensor) -> None:
        mix_outputs(self.emissions, mixture, is_new)
        self.crf.scheme = scheme
        self.crf.transitions = nn.Parameter(mixture @ self.crf.transitions.detach() @ mixture.T)
        self.crf.start_scores = nn.Parameter(mixture @ self.crf.start_scores.detach())
        self.crf.end_scores = nn.Parameter(mixture @ self.crf.end_scores.detach())


class MlpHead(TaggingHead):
    """Equations 1 to 4: a layer for each direction of a BiLSTM, one over both, and a softmax for each token."""

    def __init__(self, *, input_size: int, hidden_size: int, scheme: BioScheme) -> None:
        super().__init__()
        self.scheme = scheme
        self.forward_layer = nn.Linear(input_size // 2, hidden_size)
        self.backward_layer = nn.Linear(input_size // 2, hidden_size)
        self.joint_layer = nn.Linear(2 * hidden_size, hidden_size)
        self.output_layer = nn.Linear(hidden_size, len(scheme.labels))

    def forward(self, hidden_states: Tensor) -> Tensor:
        half = self.forward_layer.in_features
        forward_states, backward_states = hidden_states[..., :half], hidden_states[..., half:]
        directions = torch.cat([self.forward_layer(forward_states), self.backward_layer(backward_states)], dim=-1)
        return self.output_layer(self.joint_layer(directions.sigmoid()).sigmoid())

    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        labels = labels.masked_fill(~mask, IGNORED_LABEL)
        return cross_entropy(scores.float().transpose(1, 2), labels, reduction="none").sum(1)

    def chain(self) -> Chain:
        return Chain.of_independent_tags(self.scheme)

    def mix_tags(self, scheme: BioScheme, mixture: Tensor, is_new: Tensor) -> None:
        mix_outputs(self.output_layer, mixture, is_new)
        self.scheme = scheme
