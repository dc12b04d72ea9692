"""Makes a featurizer a Hugging Face tokenizer, which gives each token several inputs besides its id."""

import json
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, TypeVar

import numpy as np
import torch
from tokenizers import Encoding
from tokenizers.models import WordLevel
from transformers import BatchEncoding, PreTrainedTokenizerFast

from .remote_code import remote_name, write_remote_module
from .text.encoded_texts import Offsets
from .text.featurizer import BOUNDARY_TOKEN, PAD_TOKEN, UNKNOWN_ID, UNKNOWN_TOKEN, Featurizer, check_saved_settings
from .text.seen_text import as_given

Self = TypeVar("Self", bound="FeatureTokenizer")


class FeatureTokenizer(PreTrainedTokenizerFast):
    """The `tokenizers` backend finds the offsets, pads and truncates. The featurizer describes the tokens."""

    featurizer_class: ClassVar[type[Featurizer]]
    # The stock pipeline reads this for every token, and the inherited lookup is slow.
    unk_token_id = UNKNOWN_ID

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.model_input_names = [*cls.featurizer_class.token_input_shapes, "attention_mask"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        check_saved_settings(kwargs, kwargs.get("name_or_path"))
        super().__init__(*args, **kwargs)
        # The saved backend gives the vocabulary. It must split text as the featurizer does, whichever release saved it.
        self.featurizer_class.configure_backend(self.backend_tokenizer)

    @classmethod
    def from_vocabulary(cls: type[Self], tokens: Iterable[str], **settings: Any) -> Self:
        """Build a tokenizer whose ids follow the order of `tokens`, which should be the commonest first."""
        return cls(
            tokenizer_object=cls.featurizer_class.new_backend(tokens),
            pad_token=PAD_TOKEN,
            unk_token=UNKNOWN_TOKEN,
            bos_token=BOUNDARY_TOKEN,
            eos_token=BOUNDARY_TOKEN,
            split_special_tokens=True,
            **settings,
        )

    @cached_property
    def featurizer(self) -> Any:
        return self.featurizer_class(self.get_vocab(), self.init_kwargs)

    def tokens(self) -> list[str]:
        """The vocabulary, in the order of its ids."""
        return self.convert_ids_to_tokens(list(range(len(self))))

    def check_publishable(self) -> None:
        """Refuse a tokenizer that holds what others may not be given."""

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        """With no `auto_map`, a program that lacks the import would get a plain tokenizer, and no error."""
        self.init_kwargs["auto_map"] = {"AutoTokenizer": [None, remote_name(type(self))]}
        write_remote_module(save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoTokenizer") -> None:
        """Loading remote code calls this, and saving would then copy our source files into the checkpoint."""

    def _add_tokens(self, new_tokens: Sequence[Any], special_tokens: bool = False) -> int:
        """New words join the vocabulary itself. The stock added tokens would also be cut out of longer words."""
        special = [token for token in new_tokens if special_tokens or getattr(token, "special", False)]
        words = [
            word for own in new_tokens if own not in special for word in self.featurizer.vocabulary_words(str(own))
        ]
        vocabulary = self.get_vocab()
        if new := [word for word in dict.fromkeys([*map(str, special), *words]) if word not in vocabulary]:
            vocabulary |= {word: at for at, word in enumerate(new, len(vocabulary))}
            self.backend_tokenizer.model = WordLevel(vocabulary, unk_token=UNKNOWN_TOKEN)
        super()._add_tokens(special, special_tokens=True)
        self.__dict__.pop("featurizer", None)
        return len(new)

    def _encode_plus(
        self,
        text: Any,
        text_pair: Any = None,
        *,
        is_split_into_words: bool = False,
        return_tensors: str | None = None,
        **kwargs: Any,
    ) -> BatchEncoding:
        if text_pair is not None:
            raise ValueError("This tokenizer reads single texts, not pairs. Pass several texts as one list.")
        is_batched = (
            bool(text) and not isinstance(text[0], str) if is_split_into_words else isinstance(text, list | tuple)
        )
        given = text if is_batched else [text]
        featurizer = self.featurizer
        batch = list(map(featurizer.prepare, given)) if is_split_into_words else featurizer.prepare(given)

        output = super()._encode_plus(batch, is_split_into_words=is_split_into_words, **kwargs)
        origins = output.get("overflow_to_sample_mapping", range(len(batch)))
        texts = [batch[index] for index in origins]
        if is_split_into_words:
            offsets = list(map(_offsets_in_joined_words, texts, output.encodings))
            texts = [" ".join(words) for words in texts]
        else:
            offsets = [encoding.offsets for encoding in output.encodings]
        inputs = {name: values.astype(np.int64) for name, values in featurizer.describe_tokens(texts, offsets).items()}
        for row, index in enumerate(origins):
            if featurizer.offsets_count_in_given_text and batch[index] != given[index]:
                _restore_offsets(output, row, given[index])
        real = np.concatenate([encoding.attention_mask for encoding in output.encodings]).astype(bool)
        if not real.all():
            inputs = {name: (values.T * real).T for name, values in inputs.items()}
        if return_tensors in ("pt", "np") and len(set(map(len, offsets))) == 1:
            # Going through nested lists would take as long as all the rest.
            arrays = {name: np.array(rows, np.int64) for name, rows in output.items() if name not in inputs}
            arrays |= {
                name: values.reshape(len(offsets), len(offsets[0]), *values.shape[1:])
                for name, values in inputs.items()
            }
            wrap = torch.from_numpy if return_tensors == "pt" else np.asarray
            return BatchEncoding({name: wrap(arrays[name]) for name in {**output, **inputs}}, output.encodings)
        ends = list(accumulate(map(len, offsets)))[:-1]
        output.update({name: [row.tolist() for row in np.split(values, ends)] for name, values in inputs.items()})

        if not is_batched and return_tensors is None and not kwargs.get("return_overflowing_tokens"):
            unbatched = {name: rows[0] if isinstance(rows[0], list) else rows for name, rows in output.items()}
            return BatchEncoding(unbatched, output.encodings)
        return output.convert_to_tensors(return_tensors)

    def _pad(self, encoded_inputs: dict[str, Any], *, padding_side: str | None = None, **kwargs: Any) -> dict[str, Any]:
        padded = super()._pad(encoded_inputs, padding_side=padding_side, **kwargs)
        on_right = (padding_side or self.padding_side) == "right"
        # Padding is zeros, as in the stock pipeline's batches.
        shapes = self.featurizer_class.token_input_shapes
        for name in shapes.keys() & padded.keys():
            missing = len(padded["input_ids"]) - len(padded[name])
            filler = np.zeros((missing, *shapes[name]), dtype=np.int64).tolist()
            padded[name] = [*padded[name], *filler] if on_right else [*filler, *padded[name]]
        return padded


def _restore_offsets(output: BatchEncoding, row: int, given: str | Sequence[str]) -> None:
    """Make a row's offsets count in its text, or its words, as given."""
    encoding = output.encodings[row]
    if isinstance(given, str):
        offsets = as_given(given, encoding.offsets)
    else:
        tokens = zip(encoding.word_ids, encoding.offsets, strict=True)
        offsets = [pair if word is None else as_given(given[word], [pair])[0] for word, pair in tokens]
    # `char_to_token` reads the encoding, whose offsets have no setter.
    encoding.__setstate__(json.dumps(json.loads(encoding.__getstate__()) | {"offsets": offsets}).encode())
    if "offset_mapping" in output:
        output["offset_mapping"][row] = offsets


def _offsets_in_joined_words(words: Sequence[str], encoding: Encoding) -> Offsets:
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    return [
        (0, 0) if word is None else (starts[word] + start, starts[word] + end)
        for word, (start, end) in zip(encoding.word_ids, encoding.offsets, strict=True)
    ]
