"""Between the arrays of `text` and the tensors of the layers."""

from collections.abc import Mapping
from typing import Any, cast

import torch
from numpy.typing import NDArray
from torch import Tensor

from ..text.encoded_texts import Arrays, EncodedTexts

Tensors = dict[str, Tensor]


def as_tensors(arrays: Arrays, like: Tensor) -> Tensors:
    """On the device of `like`, and real numbers at its precision."""
    return {
        name: torch.from_numpy(values).to(like.device, like.dtype if values.dtype.kind == "f" else None)
        for name, values in arrays.items()
    }


def as_array(values: Tensor) -> NDArray[Any]:
    return (values.float() if values.is_floating_point() else values.long()).numpy(force=True)


def without_padding(inputs: Mapping[str, Tensor | None], mask: Tensor) -> EncodedTexts:
    """The tokens of a batch that `mask` keeps, wherever the others are."""
    if missing := [name for name, values in inputs.items() if values is None]:
        raise ValueError(
            f"The model needs all of its tokenizer's outputs, and lacks {', '.join(missing)}. "
            "Call it as model(**tokenizer(texts, padding=True, return_tensors='pt'))."
        )
    kept = mask.numpy(force=True)
    if not kept.any():
        raise ValueError("The batch has no tokens. Keep the tokenizer's special tokens, which an empty text has too.")
    return EncodedTexts({name: as_array(cast(Tensor, values))[kept] for name, values in inputs.items()}, kept.sum(1))


def with_padding(values: Tensor, mask: Tensor) -> Tensor:
    """Map (tokens, size) back to (batch, time, size), with zeros at masked positions."""
    return values.new_zeros(*mask.shape, values.shape[-1]).index_put_((mask.to(values.device),), values)
