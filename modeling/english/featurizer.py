"""The English featurizer: whole words, each with its characters, shape and hashes."""

import re
import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from ..text.count_table import CountTable, Tables
from ..text.encoded_texts import Arrays, EncodedTexts, Integers, Offsets
from ..text.featurizer import BOUNDARY_ID, BOUNDARY_TOKEN, UNKNOWN_ID, Featurizer, TokenCache
from ..text.hashing import distinct_spellings, hash_text, hash_texts
from ..text.scripts import KANA, KANJI
from ..text.seen_text import as_seen, given_offsets
from ..text.terms import Matches, find_terms
from . import spelling
from .collocations import COLLOCATION_FEATURES, collocation_features
from .pos_counts import POS_FEATURES, pos_counts, pos_tagger_inputs

WORD_WIDTH = 16
NUM_CHARS = 256
DICTIONARY_FLAGS = 8
_STOPS = '.,!?:;)"”'
_TABLES = "encoder.features."
DICTIONARY_TABLE, STANDARD_FLAG = f"{_TABLES}dictionary", 2
_PLACES_OF_BYTES = np.array([2**31, 2**39, 2**47, 2**55])
_PLAIN_PHRASE = re.compile("[a-z]+(?:[ -][a-z]+)*")
_BETWEEN_WORDS, _JAPANESE = re.compile(r"(?<=\w)(?:-| +)(?=\w)"), re.compile(f"[{KANA}{KANJI}]")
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

    def form_of(self, token: str) -> str:
        return spelling.plain_form(token)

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
        rows, split = self.token_rows, self._split_piece
        return TokenCache(lambda piece: b"".join([rows[piece[start:end]] for start, end in split(piece)]))

    def _split_piece(self, piece: str) -> tuple[tuple[int, int], ...]:
        """Cached lists would keep the garbage collector busy."""
        word = piece.rstrip(_STOPS)
        # Most pieces are one plain word and perhaps stops, which the backend would take longer to say.
        if not (word.isascii() and word.isalpha()) or word.lower().endswith("www"):
            return tuple(super().find_tokens(piece))
        if (at := len(word)) == len(piece):
            return ((0, at),)
        return (0, at), *[(at + start, at + end) for start, end in self._piece_tokens[piece[at:]]]

    def describe_token(self, token: str) -> bytes:
        if not token:
            boundary = hash_text(BOUNDARY_TOKEN)
            return _ROW.pack(BOUNDARY_ID, spelling.Shape.NONE, boundary, boundary, b"")
        form = self.as_read(token)
        chars = form.encode()
        if len(chars) > WORD_WIDTH:
            chars = chars[: WORD_WIDTH // 2] + chars[-WORD_WIDTH // 2 :]
        word_id = self.vocabulary.get(form) or UNKNOWN_ID
        return _ROW.pack(word_id, spelling.shape(token, form), hash_text(form), hash_text(spelling.stem(form)), chars)

    def as_read(self, word: str) -> str:
        return spelling.unstretch(spelling.plain_form(word), self.vocabulary.get)

    def can_read(self, term: str) -> bool:
        """All handles have one form, and so have all addresses."""
        if term.isascii() and term.isalnum():
            return True
        return not _JAPANESE.search(term) and set(spelling.HIDDEN_FORMS).isdisjoint(self._forms_of(term))

    def respellings(self, term: str, inflected: Sequence[str], *, guess: bool) -> list[str]:
        """With a hyphen, a space or neither, and with no apostrophe."""
        if term.isalnum():
            return []
        parts = [_BETWEEN_WORDS.split(own) for own in (term, *inflected)]
        forms = [joint.join(own) for own in parts for joint in (" ", "-", "")]
        return forms + [own.replace("'", "") for own in forms if "'" in own]

    def stretched(self, term: str) -> list[str]:
        if len(term) == 1 and not term.isalnum():
            return [term * 2]
        if len(term) < 3 or not term.isalpha():
            return []
        return [self.as_read(own) for own in {spelling.DOUBLE_LETTER.sub(_tripled, term), term + term[-1]} - {term}]

    def keys_of_terms(self, terms: Sequence[str]) -> tuple[Integers, Integers]:
        of_terms = [(term,) if term.isascii() and term.isalpha() else self._forms_of(term) for term in terms]
        forms = list(chain.from_iterable(of_terms))
        starts = np.array(list(map(str.encode, forms)), "S4").view(np.uint8).reshape(-1, 4)
        return _term_keys(hash_texts(forms), starts), np.fromiter(map(len, of_terms), np.int64, len(terms))

    def _forms_of(self, text: str) -> list[str]:
        if _PLAIN_PHRASE.fullmatch(text):
            return list(map(self._forms.__getitem__, text.replace("-", " - ").split()))
        return [self._forms[text[start:end]] for start, end in self.find_tokens(text)]

    @cached_property
    def _forms(self) -> TokenCache:
        return TokenCache(self.as_read)

    @classmethod
    def match(cls, inputs: Arrays, terms: CountTable) -> Matches:
        return find_terms(terms, _term_keys(inputs["word_hashes"], inputs["char_ids"]))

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
            inputs["dictionary"] = _BITS_OF_FLAGS.take(tables[DICTIONARY_TABLE](hashes)[..., 0], axis=0)
        if "word_list" in wanted:
            inputs["word_list"] = cls.word_list_features(windows, tables, config)
        if not wanted.isdisjoint(COLLOCATION_FEATURES):
            words, bigrams = (tables[f"{_TABLES}collocations.{name}"] for name in ("words", "bigrams"))
            inputs |= collocation_features(hashes, words, bigrams)
        if not wanted.isdisjoint(POS_FEATURES):
            words, tags = (tables[f"{_TABLES}pos_tagger.{name}_counts"] for name in ("word", "tag"))
            inputs |= pos_tagger_inputs(windows, words) | pos_counts(hashes, words, tags, len(config.pos_tags) + 1)
        return inputs


def _tripled(double: re.Match[str]) -> str:
    return double[1] * 3


def _term_keys(word_hashes: Integers, char_ids: NDArray[Any]) -> Integers:
    """With a word's first four bytes, since among a large glossary's forms some would share a plain word's hash."""
    return char_ids[:, :4] @ _PLACES_OF_BYTES + word_hashes


def _unpack(rows: bytes) -> Arrays:
    table = np.frombuffer(rows, dtype=_ROW_TYPE)
    return {name: table[name] for name in _ROW_TYPE.names or ()}
