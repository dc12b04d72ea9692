"""Describes each word of a Hinglish post by its spelling, by its sound, and by what the glossary says of it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from struct import Struct
from typing import Any, ClassVar

import numpy as np
from tokenizers import Tokenizer, pre_tokenizers

from ..hinglish.spelling import phonetic_keys
from ..text.count_table import Tables
from ..text.encoded_texts import Arrays, EncodedTexts, Offsets
from ..text.featurizer import BOUNDARY_ID, UNKNOWN_ID, Featurizer, TokenCache
from ..text.hashing import distinct_spellings, hash_ngrams
from ..text.seen_text import given_offsets
from .matching import CODES_PER_USE, term_codes, word_key
from .words import COMMA, DEVANAGARI, FILLER, HANDLE, NUMBER, READABLE, STOP, Word, WordReader

SPAN_TYPES = ("INSULT", "IDENTITY", "THREAT", "SEXUAL")
MARKS = (STOP, COMMA, HANDLE)
STOP_ID = BOUNDARY_ID + 1
WORD_WIDTH = 16
# For each of no use and the three uses, each of no type and the four types.
NUM_TERM_IDS = 4 * (1 + len(SPAN_TYPES))
_ROW = np.dtype(
    [
        *(("word_keys", "<i8"), ("sound_keys", "<i8"), ("input_ids", "<i4"), ("sound_ids", "<i4")),
        *(("letters", "<i4"), ("char_ids", "u1", WORD_WIDTH)),
    ]
)
_pack = Struct(f"<qqiii{WORD_WIDTH}s").pack
_BOUNDARY = _pack(0, 0, BOUNDARY_ID, BOUNDARY_ID, 0, b"")
_PIECE = re.compile(r"\S+")
# A halant joins two consonants, so a space beside it has cut a word, unless a whole word follows.
_LOOSE_VIRAMA = re.compile(f" \u094d ?|\u094d (?=[{DEVANAGARI}]{{1,3}}(?![{DEVANAGARI}]))")
_WORDS_THAT_MASKS_HIDE = 12_000
_MATCHED = ("input_ids", "word_keys", "sound_keys", "letters")


class AbuseFeaturizer(Featurizer):
    """The tokenizer splits the text that `prepare` writes, so its offsets count in that. Ours count in the given text.

    Its settings:
        own_sounds: The known words whose sound is not their phonetic key, with their sounds.
        abusive: The words that signs may hide, the likeliest first.

    `letters` is a word's length, negative in a script that the model can't read, and 0 for a mark or an emoji.
    """

    language, language_name = "hi", "hinglish"
    token_input_shapes: ClassVar = {
        **dict.fromkeys(("input_ids", "sound_ids", "word_keys", "sound_keys", "letters"), ()),
        "char_ids": (WORD_WIDTH,),
    }
    offsets_count_in_given_text: ClassVar = False
    tokens_per_batch: ClassVar = 4096

    @classmethod
    def new_backend(cls, tokens: Iterable[str] = ()) -> Tokenizer:
        return super().new_backend([*MARKS, *tokens])

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()

    def words(self, text: str) -> list[Word]:
        """The offsets, in the text as it is seen, and the spelling of each token."""
        return [
            (piece.start() + start, piece.start() + end, word)
            for piece in _PIECE.finditer(self._seen([text])[0])
            for start, end, word in self._words_of_piece[piece[0]]
        ]

    def spellings(self, text: str) -> list[str]:
        return [word for piece in self._seen([text])[0].split() for _, _, word in self._words_of_piece[piece]]

    def prepare(self, texts: Sequence[str]) -> list[str]:
        return [" ".join(self.spellings(text)) for text in texts]

    def token_offsets(self, texts: Sequence[str]) -> Sequence[Offsets]:
        return given_offsets(texts, lambda index: [(0, 0), *(word[:2] for word in self.words(texts[index])), (0, 0)])

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        rows = self._rows_of_piece.__getitem__
        return self._encoded([b"".join(map(rows, text.split())) for text in self._seen(texts)], texts)

    def encode_spellings(self, texts: Iterable[Iterable[str]]) -> EncodedTexts:
        return self._encoded([b"".join(map(self.token_rows.__getitem__, words)) for words in texts], [])

    def _encoded(self, rows: list[bytes], texts: Sequence[str]) -> EncodedTexts:
        packed = b"".join([_BOUNDARY, (_BOUNDARY * 2).join(rows), _BOUNDARY]) if rows else b""
        lengths = np.fromiter(map(len, rows), np.int64, len(rows)) // _ROW.itemsize + 2
        return EncodedTexts(self._unpacked(packed), lengths, self.token_offsets(texts))

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> Arrays:
        return self._unpacked(self.packed_tokens(texts, offsets))

    def describe_token(self, token: str) -> bytes:
        if not token:
            return _BOUNDARY
        word = NUMBER if token.isdecimal() else token
        sound, is_word = self.sound(word), token not in MARKS and (len(token) > 1 or bool(READABLE.match(token)))
        letters = is_word * len(token) * (1 if READABLE.match(token) else -1)
        ids = self.vocabulary.get(word, UNKNOWN_ID), self._sound_ids.get(sound, UNKNOWN_ID)
        return _pack(word_key(token), word_key(f"~{sound if word == token else token}"), *ids, letters, sound.encode())

    def sound(self, word: str) -> str:
        return self.sound_of_known.get(word) or phonetic_keys([word])[0]

    def _unpacked(self, packed: bytes) -> Arrays:
        rows = np.frombuffer(packed, _ROW)
        return {name: np.ascontiguousarray(rows[name]) for name in self.token_input_shapes}

    def _seen(self, texts: Sequence[str]) -> list[str]:
        return [
            text if text.isascii() else _LOOSE_VIRAMA.sub(lambda match: match[0].replace(" ", FILLER), text)
            for text in super().prepare(texts)
        ]

    @cached_property
    def sound_of_known(self) -> dict[str, str]:
        """For the vocabulary, in the order of its ids. All at once is many times faster than one by one."""
        words = sorted(self.vocabulary, key=self.vocabulary.__getitem__)
        return dict(zip(words, phonetic_keys(words), strict=True)) | {
            word: sound for word, sound in self.settings.get("own_sounds", {}).items() if word in self.vocabulary
        }

    @cached_property
    def _sound_ids(self) -> dict[str, int]:
        """A sound has the id of its commonest spelling."""
        return {sound: self.vocabulary[word] for word, sound in reversed(self.sound_of_known.items())}

    @cached_property
    def _words_of_piece(self) -> TokenCache:
        common = islice(self.sound_of_known, _WORDS_THAT_MASKS_HIDE)
        return TokenCache(WordReader(self.settings.get("abusive", ()), common))

    @cached_property
    def _rows_of_piece(self) -> TokenCache:
        words, rows = self._words_of_piece, self.token_rows
        return TokenCache(lambda piece: b"".join([rows[word] for _, _, word in words[piece]]))

    @classmethod
    def look_up(cls, windows: Arrays, tables: Tables, config: Any) -> Arrays:
        inputs = {"mask": windows["attention_mask"]} | {name: windows[name] for name in ("input_ids", "sound_ids")}
        spellings, inputs["spelling_ids"] = distinct_spellings(windows["char_ids"])
        inputs["ngrams"], inputs["ngram_weights"] = hash_ngrams(spellings, config.num_subwords)
        # A column of padding keeps a phrase from running on into the next window.
        rows, padding = len(inputs["mask"]), np.zeros((len(inputs["mask"]), 1), np.int64)
        apart = {name: np.hstack([windows[name], padding]).ravel() for name in _MATCHED}
        uses, types = np.divmod(np.stack(term_codes(apart, tables["glossary"]), axis=-1), CODES_PER_USE)
        ids = uses * (1 + len(SPAN_TYPES)) + types + [0, NUM_TERM_IDS]
        ids = np.ascontiguousarray(ids.reshape(rows, -1, 2)[:, :-1])
        # Padding, boundaries and marks are never harmful, but for a mark inside a term.
        is_mark = (inputs["input_ids"] != UNKNOWN_ID) & (inputs["input_ids"] <= BOUNDARY_ID + len(MARKS))
        return inputs | {"term_ids": ids, "is_mark": (is_mark & (ids[..., 0] == 0)).astype(np.float32)}
