"""The two-layer bidirectional language model of ELMo, without its softmax."""

import torch
from torch import Tensor, nn

from .bilstm import row_reverser
from .dropout import Dropout

NUM_LAYERS = 2


class BidirectionalLanguageModel(nn.Module):
    """Two stacks of LSTMs that never meet, so that neither direction sees what it has to predict.

    Each layer adds to its input. No state is kept between calls.
    """

    def __init__(self, *, input_size: int, size: int, dropout: float) -> None:
        super().__init__()
        half = size // 2
        self.token_layer = nn.Linear(input_size, half)
        self.forward_layers = nn.ModuleList(nn.LSTM(half, half, batch_first=True) for _ in range(NUM_LAYERS))
        self.backward_layers = nn.ModuleList(nn.LSTM(half, half, batch_first=True) for _ in range(NUM_LAYERS))
        self.dropout = Dropout(dropout)

    def forward(self, embeddings: Tensor, mask: Tensor) -> list[Tensor]:
        """The token layer and each LSTM layer, as [forward; backward] (batch, time, size), of right-padded rows."""
        forward = tokens = self.token_layer(embeddings)
        reverse = row_reverser(mask)
        backward = reverse(tokens)
        layers = [torch.cat([tokens, tokens], dim=-1)]
        for forward_layer, backward_layer in zip(self.forward_layers, self.backward_layers, strict=True):
            forward = forward + forward_layer(self.dropout(forward))[0]
            backward = backward + backward_layer(self.dropout(backward))[0]
            layers.append(torch.cat([forward, reverse(backward)], dim=-1))
        return layers
