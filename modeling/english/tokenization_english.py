"""The English tokenizer: whole words, each with its characters, shape and hashes."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from ..layers.count_table import hash_text
from ..text.encoded_texts import EncodedTexts, Integers, LazyOffsets, Offsets
from ..text.seen_text import GivenOffsets, as_seen
from ..tokenization import BOUNDARY_ID, BOUNDARY_TOKEN, UNKNOWN_ID, FeatureTokenizer, TokenCache
from . import spelling

WORD_WIDTH = 16
NUM_CHARS = 256
_STOPS = tuple(".,!?")

_ROW = struct.Struct(f"<4i{WORD_WIDTH}s")
_ROW_TYPE = np.dtype(
    [(name, "<i4") for name in ("input_ids", "shape_ids", "word_hashes", "stem_hashes")]
    + [("char_ids", "u1", WORD_WIDTH)]
)


class EnglishSlangTokenizer(FeatureTokenizer):
    """Gives "LIT", "lit" and "liiit" the same inputs, but for `shape_ids`, which holds the case.

    `char_ids` are the UTF-8 bytes of a word; of a long one, its two ends. The hashes find words in the model's tables,
    which know many more words than the vocabulary does.
    """

    token_input_shapes: ClassVar = {name: _ROW_TYPE[name].shape for name in _ROW_TYPE.names or ()}
    model_input_names: ClassVar = [*token_input_shapes, "attention_mask"]

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.normalizer = normalizers.Lowercase()
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(spelling.TOKEN_PATTERN), behavior="removed", invert=True)

    @classmethod
    def from_texts(cls, texts: Iterable[str], *, vocab_size: int, min_count: int = 2) -> "EnglishSlangTokenizer":
        """Build a tokenizer that knows the commonest forms of `texts`."""
        splitter = cls.from_vocabulary([]).splitter
        tokens = Counter(
            text[start:end]
            for text in map(as_seen, texts)
            for start, end in splitter.encode(text, add_special_tokens=False).offsets
        )
        forms: Counter[str] = Counter()
        for token, count in tokens.items():
            forms[spelling.plain_form(token)] += count
        # Hashtags would crowd out words, and many name people.
        words = [
            form
            for form, count in forms.most_common()
            if count >= min_count and not spelling.is_stretched(form) and (form == "#" or not form.startswith("#"))
        ]
        return cls.from_vocabulary(words[:vocab_size])

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> dict[str, Integers]:
        return _unpack(self.packed_tokens(texts, offsets))

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        """No token crosses a space, so each distinct piece between spaces is split and described once."""
        prepared, rows_of, boundary = self.prepare(texts), self._piece_rows.__getitem__, self.token_rows[""]
        packed = [b"".join([boundary, *map(rows_of, text.split(" ")), boundary]) for text in prepared]
        lengths = np.fromiter(map(len, packed), np.int64, len(packed)) // _ROW.size
        return EncodedTexts(
            _unpack(b"".join(packed)), lengths, GivenOffsets(texts, LazyOffsets(prepared, self.splitter))
        )

    @cached_property
    def _piece_rows(self) -> TokenCache:
        return TokenCache(self._describe_piece)

    def _describe_piece(self, piece: str) -> bytes:
        word = piece[:-1] if piece.endswith(_STOPS) else piece
        # Most pieces are one plain word, which the backend would take longer to say.
        if word.isascii() and word.isalpha():
            return self.token_rows[word] if word is piece else self.token_rows[word] + self.token_rows[piece[-1]]
        return self.packed_tokens([piece], [self.splitter.encode(piece, add_special_tokens=False).offsets])

    def describe_token(self, token: str) -> bytes:
        if not token:
            boundary = hash_text(BOUNDARY_TOKEN)
            return _ROW.pack(BOUNDARY_ID, spelling.Shape.NONE, boundary, boundary, b"")
        rank = self.backend_tokenizer.token_to_id
        form = spelling.unstretch(spelling.plain_form(token), rank)
        chars = form.encode()
        if len(chars) > WORD_WIDTH:
            chars = chars[: WORD_WIDTH // 2] + chars[-WORD_WIDTH // 2 :]
        word_id = rank(form) or UNKNOWN_ID
        return _ROW.pack(word_id, spelling.shape(token, form), hash_text(form), hash_text(spelling.stem(form)), chars)


def _unpack(rows: bytes) -> dict[str, Integers]:
    table = np.frombuffer(rows, dtype=_ROW_TYPE)
    return {name: table[name].astype(np.int64) for name in _ROW_TYPE.names or ()}
