"""A fast tokenizer that describes each token with several inputs, such as its characters, besides its id."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, TypeVar

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer, models, processors
from transformers import BatchEncoding, PreTrainedTokenizerFast

from .text.encoded_texts import EncodedTexts, Integers, Offsets
from .text.seen_text import GivenOffsets, as_given, as_seen

# The boundary token starts and ends every text, so that an empty text still has tokens.
SPECIAL_TOKENS = PAD_TOKEN, UNKNOWN_TOKEN, BOUNDARY_TOKEN = "<pad>", "<unk>", "<s>"
PAD_ID, UNKNOWN_ID, BOUNDARY_ID = range(3)
MAX_TEXT_LENGTH = 1_000_000

Self = TypeVar("Self", bound="FeatureTokenizer")

_MOST_CACHED_TOKENS = 200_000
_LONGEST_CACHED_TOKEN = 40
_SURROGATE = re.compile("[\ud800-\udfff]")


class FeatureTokenizer(PreTrainedTokenizerFast):
    """The `tokenizers` backend finds the tokens' offsets; a subclass's `describe_tokens` turns them into inputs."""

    # The shape of each input for one token. Padding is zeros, as in the stock pipeline's batches.
    token_input_shapes: ClassVar[dict[str, tuple[int, ...]]]
    # The stock pipeline reads this for every token, and the inherited lookup is slow.
    unk_token_id = UNKNOWN_ID
    # False for a tokenizer that rewrites a text so far that its offsets count in the rewritten one.
    offsets_count_in_given_text: ClassVar[bool] = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if "pad_token" not in kwargs:
            raise ValueError(f"The tokenizer_config.json of {kwargs.get('name_or_path')} is missing or incomplete.")
        super().__init__(*args, **kwargs)
        # The saved backend gives the vocabulary. It must split text as `splitter` does, whichever release saved it.
        self.configure_backend(self.backend_tokenizer)

    @classmethod
    def from_vocabulary(cls: type[Self], tokens: Iterable[str], **kwargs: Any) -> Self:
        """Build a tokenizer whose ids follow the order of `tokens`, which should be the commonest first."""
        return cls(
            tokenizer_object=cls._new_backend([*SPECIAL_TOKENS, *tokens]),
            pad_token=PAD_TOKEN,
            unk_token=UNKNOWN_TOKEN,
            bos_token=BOUNDARY_TOKEN,
            eos_token=BOUNDARY_TOKEN,
            split_special_tokens=True,
            **kwargs,
        )

    @classmethod
    def _new_backend(cls, tokens: Iterable[str]) -> Tokenizer:
        vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
        backend = Tokenizer(models.WordLevel(vocabulary, unk_token=UNKNOWN_TOKEN))
        backend.post_processor = processors.TemplateProcessing(
            single=f"{BOUNDARY_TOKEN} $A {BOUNDARY_TOKEN}", special_tokens=[(BOUNDARY_TOKEN, BOUNDARY_ID)]
        )
        cls.configure_backend(backend)
        return backend

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        """Set how a backend splits text."""
        raise NotImplementedError

    def prepare(self, texts: Sequence[str]) -> list[str]:
        """The texts as the backend gets them."""
        return [as_seen(checked_text(text)) for text in texts]

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> dict[str, Integers]:
        """Each input for all the tokens, end to end. A token with an empty offset is the boundary."""
        raise NotImplementedError

    def describe_token(self, token: str) -> bytes:
        """What is known of a token without its context, packed. It is worked out once for each distinct token."""
        raise NotImplementedError

    def packed_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> bytes:
        rows = self.token_rows
        return b"".join(
            [rows[text[start:end]] for text, spans in zip(texts, offsets, strict=True) for start, end in spans]
        )

    @cached_property
    def token_rows(self) -> "TokenCache":
        return TokenCache(self.describe_token)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, TokenCache)}

    def find_offsets(self, texts: Sequence[str]) -> Sequence[Offsets]:
        """The offsets of each text's tokens, in the text as given."""
        return GivenOffsets(texts, self.split(self.prepare(texts)))

    def split(self, prepared: Sequence[str]) -> list[Offsets]:
        return [encoding.offsets for encoding in self.splitter.encode_batch(prepared)]

    @cached_property
    def splitter(self) -> Tokenizer:
        """A backend that only finds offsets. The real one keeps the padding and truncation of its last call."""
        return self._new_backend(SPECIAL_TOKENS)

    def word_offsets(self, texts: Sequence[str]) -> Iterable[Offsets]:
        """The offsets of each text's words, between two boundaries like those of its tokens."""
        return self.find_offsets(texts)

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        """What calling the tokenizer gives, as arrays instead of nested lists, which is several times faster."""
        prepared = self.prepare(texts)
        offsets = self.split(prepared)
        lengths = np.array(list(map(len, offsets)), np.int64)
        return EncodedTexts(self.describe_tokens(prepared, offsets), lengths, GivenOffsets(texts, offsets))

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
        batch: list[Any] = list(map(self.prepare, given)) if is_split_into_words else self.prepare(given)

        output = super()._encode_plus(batch, is_split_into_words=is_split_into_words, **kwargs)
        origins = output.get("overflow_to_sample_mapping", range(len(batch)))
        texts = [batch[index] for index in origins]
        if is_split_into_words:
            offsets = list(map(_offsets_in_joined_words, texts, output.encodings))
            texts = [" ".join(words) for words in texts]
        else:
            offsets = [encoding.offsets for encoding in output.encodings]
        inputs = self.describe_tokens(texts, offsets)
        for row, index in enumerate(origins):
            if self.offsets_count_in_given_text and batch[index] != given[index]:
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
        for name in self.token_input_shapes.keys() & padded.keys():
            missing = len(padded["input_ids"]) - len(padded[name])
            filler = np.zeros((missing, *self.token_input_shapes[name]), dtype=np.int64).tolist()
            padded[name] = [*padded[name], *filler] if on_right else [*filler, *padded[name]]
        return padded


class TokenCache(dict[str, bytes]):
    """Bounded in size, and faster to read than `lru_cache`."""

    def __init__(self, describe: Callable[[str], bytes]) -> None:
        self.describe = describe

    def __missing__(self, token: str) -> bytes:
        row = self.describe(token)
        if len(self) >= _MOST_CACHED_TOKENS:
            self.clear()
        if len(token) <= _LONGEST_CACHED_TOKEN:
            self[token] = row
        return row


def checked_text(text: object) -> str:
    """Refuse what is not a text. Lone surrogates, which the backend can't hold, are replaced in place."""
    if not isinstance(text, str):
        raise TypeError(f"Each text must be a str, not {type(text).__name__}. Drop missing values or make them ''.")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"A text is longer than the limit of {MAX_TEXT_LENGTH:,} characters. Split it into parts.")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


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
