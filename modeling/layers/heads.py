"""The two output layers that can sit on an encoder's hidden states."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from .bio import IGNORED_LABEL, BioScheme
from .crf import ConditionalRandomField, Decoding


class TaggingHead(nn.Module, ABC):
    """Called on hidden states (batch, time, size), a head gives tag scores (batch, time, tags)."""

    @abstractmethod
    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of each row, (batch,)."""

    @abstractmethod
    def decode(self, scores: Tensor, mask: Tensor) -> Decoding: ...

    def log_no_span(self, scores: Tensor, mask: Tensor) -> Tensor:
        return self.decode(scores, mask).log_no_span

    def may_have_span(self, scores: Tensor, mask: Tensor) -> Tensor:
        """(batch,), false only where `decode` is sure to give all `O`."""
        return mask.any(1)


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

    def decode(self, scores: Tensor, mask: Tensor) -> Decoding:
        return self.crf.decode(scores, mask)

    def log_no_span(self, scores: Tensor, mask: Tensor) -> Tensor:
        return self.crf.log_no_span(scores, mask)

    def may_have_span(self, scores: Tensor, mask: Tensor) -> Tensor:
        return self.crf.may_have_span(scores, mask)


class MlpHead(TaggingHead):
    """Equations 1 to 4: a layer for each direction of a BiLSTM, one over both, and a softmax for each token."""

    def __init__(self, *, input_size: int, hidden_size: int, scheme: BioScheme) -> None:
        super().__init__()
        self.outside = scheme.outside
        self.forward_layer = nn.Linear(input_size // 2, hidden_size)
        self.backward_layer = nn.Linear(input_size // 2, hidden_size)
        self.joint_layer = nn.Linear(2 * hidden_size, hidden_size)
        self.output_layer = nn.Linear(hidden_size, len(scheme.labels))

    def forward(self, hidden_states: Tensor) -> Tensor:
        forward_states, backward_states = hidden_states.chunk(2, dim=-1)
        directions = torch.cat([self.forward_layer(forward_states), self.backward_layer(backward_states)], dim=-1)
        return self.output_layer(self.joint_layer(directions.sigmoid()).sigmoid())

    def loss(self, scores: Tensor, labels: Tensor, mask: Tensor) -> Tensor:
        labels = labels.masked_fill(~mask, IGNORED_LABEL)
        return cross_entropy(scores.float().transpose(1, 2), labels, reduction="none").sum(1)

    def decode(self, scores: Tensor, mask: Tensor) -> Decoding:
        log_marginals = scores.float().log_softmax(-1)
        return Decoding(log_marginals.argmax(-1), log_marginals, (log_marginals[..., self.outside] * mask).sum(1))
