"""What every model's `forward` does with its output."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from torch.nn.functional import embedding
from transformers.utils import can_return_tuple

from .text.featurizer import UNKNOWN_ID


def with_hidden_states(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a `forward` the stock arguments `output_hidden_states` and `return_dict`.

    The states are the tokens' own vectors, if the model has any, and then `last_hidden_state`.
    """

    @can_return_tuple
    @wraps(forward)
    def wrapped(model: Any, input_ids: Any, *args: Any, output_hidden_states: bool | None = None, **kwargs: Any) -> Any:
        output = forward(model, input_ids, *args, **kwargs)
        is_wanted = model.config.output_hidden_states if output_hidden_states is None else output_hidden_states
        if is_wanted and output.last_hidden_state is not None:
            weights = [model.get_submodule(name).weight for name in model.token_embeddings()[:1]]
            vectors = [embedding(input_ids.where(input_ids < len(own), UNKNOWN_ID), own) for own in weights]
            output["hidden_states"] = (*vectors, output.last_hidden_state)
        return output

    return wrapped
