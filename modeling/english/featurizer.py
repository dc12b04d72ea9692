"""The English featurizer: whole words, each with its characters, shape and hashes."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from ..text.count_table import Tables
from ..text.encoded_texts import Arrays, EncodedTexts, Offsets
from ..text.featurizer import BOUNDARY_ID, BOUNDARY_TOKEN, UNKNOWN_ID, Featurizer, TokenCache
from ..text.hashing import distinct_spellings, hash_text
from ..text.seen_text import as_seen, given_offsets
from . import spelling
from .collocations import COLLOCATION_FEATURES, collocation_features
from .pos_counts import POS_FEATURES, pos_counts, pos_tagger_inputs

WORD_WIDTH = 16
NUM_CHARS = 256
DICTIONARY_FLAGS = 8
_STOPS = tuple(".,!?")
_TABLES = "encoder.features."
_BITS_OF_FLAGS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(np.float32)

_ROW = struct.Struct(f"<4i{WORD_WIDTH}s")
_ROW_TYPE = np.dtype(
    [(name, "<i4") for name in ("input_ids", "shape_ids", "word_hashes", "stem_hashes")]
    + [("char_ids", "u1", WORD_WIDTH)]
)


class EnglishFeaturizer(Featurizer):
    """Gives "LIT", "lit" and "liiit" the same inputs, but for `shape_ids`, which holds the case.

    `char_ids` are the UTF-8 bytes of a word; of a long one, its two ends. The hashes find words in the model's tables,
    which know many more words than the vocabulary does.
    """

    language, language_name = "en", "english"
    token_input_shapes: ClassVar = {name: _ROW_TYPE[name].shape for name in _ROW_TYPE.names or ()}
    word_list_tables: ClassVar = {name: f"{_TABLES}word_lists.{name}.counts" for name in ("word_hashes", "stem_hashes")}

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.normalizer = normalizers.Lowercase()
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(spelling.TOKEN_PATTERN), behavior="removed", invert=True)

    def count_forms(self, texts: Iterable[str]) -> Counter[str]:
        tokens = Counter(text[start:end] for text in map(as_seen, texts) for start, end in self.find_tokens(text))
        forms: Counter[str] = Counter()
        for token, count in tokens.items():
            forms[spelling.plain_form(token)] += count
        return forms

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> Arrays:
        return _unpack(self.packed_tokens(texts, offsets))

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        """No token crosses a space, so each distinct piece between spaces is split and described once."""
        prepared, rows_of, boundary = self.prepare(texts), self._piece_rows.__getitem__, self.token_rows[""]
        packed = [b"".join([boundary, *map(rows_of, text.split(" ")), boundary]) for text in prepared]
        lengths = np.array([len(rows) // _ROW.size for rows in packed], np.int64)
        return EncodedTexts(
            _unpack(b"".join(packed)), lengths, given_offsets(texts, lambda at: self.split(prepared[at]))
        )

    def find_tokens(self, text: str) -> Offsets:
        offsets, at, tokens_of = [], 0, self._piece_tokens
        for piece in text.split(" "):
            for start, end in tokens_of[piece]:
                offsets.append((at + start, at + end))
            at += len(piece) + 1
        return offsets

    @cached_property
    def _piece_tokens(self) -> TokenCache:
        return TokenCache(self._split_piece)

    @cached_property
    def _piece_rows(self) -> TokenCache:
        return TokenCache(lambda piece: self.packed_tokens([piece], [self._split_piece(piece)]))

    def _split_piece(self, piece: str) -> Offsets:
        word = piece[:-1] if piece.endswith(_STOPS) else piece
        # Most pieces are one plain word and perhaps a stop, which the backend would take longer to say.
        if word.isascii() and word.isalpha():
            return [(0, len(word))] if word is piece else [(0, len(word)), (len(word), len(piece))]
        return list(super().find_tokens(piece))

    def describe_token(self, token: str) -> bytes:
        if not token:
            boundary = hash_text(BOUNDARY_TOKEN)
            return _ROW.pack(BOUNDARY_ID, spelling.Shape.NONE, boundary, boundary, b"")
        rank = self.vocabulary.get
        form = spelling.unstretch(spelling.plain_form(token), rank)
        chars = form.encode()
        if len(chars) > WORD_WIDTH:
            chars = chars[: WORD_WIDTH // 2] + chars[-WORD_WIDTH // 2 :]
        word_id = rank(form) or UNKNOWN_ID
        return _ROW.pack(word_id, spelling.shape(token, form), hash_text(form), hash_text(spelling.stem(form)), chars)

    @classmethod
    def look_up(cls, windows: Arrays, tables: Tables, config: Any) -> Arrays:
        """The input of each of the config's features, under its name."""
        wanted, ids, hashes = set(config.features), windows["input_ids"], windows["word_hashes"]
        inputs = {"mask": windows["attention_mask"], "word_vectors": ids, "shape": windows["shape_ids"]}
        if "unigram" in wanted:
            inputs["unigram"] = np.where(ids < (config.num_unigrams or config.vocab_size), ids, UNKNOWN_ID)
        if "char_cnn" in wanted:
            inputs["spellings"], inputs["char_cnn"] = distinct_spellings(windows["char_ids"])
        if "dictionary" in wanted:
            inputs["dictionary"] = _BITS_OF_FLAGS.take(tables[f"{_TABLES}dictionary"](hashes)[..., 0], axis=0)
        if "word_list" in wanted:
            inputs["word_list"] = cls.word_list_features(windows, tables, config)
        if not wanted.isdisjoint(COLLOCATION_FEATURES):
            words, bigrams = (tables[f"{_TABLES}collocations.{name}"] for name in ("words", "bigrams"))
            inputs |= collocation_features(hashes, words, bigrams)
        if not wanted.isdisjoint(POS_FEATURES):
            words, tags = (tables[f"{_TABLES}pos_tagger.{name}_counts"] for name in ("word", "tag"))
            inputs |= pos_tagger_inputs(windows, words) | pos_counts(hashes, words, tags, len(config.pos_tags) + 1)
        return inputs


def _unpack(rows: bytes) -> Arrays:
    table = np.frombuffer(rows, dtype=_ROW_TYPE)
    return {name: table[name] for name in _ROW_TYPE.names or ()}
