"""The Japanese tokenizer: characters, each aligned with its MeCab word."""

import struct
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import ClassVar

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, pre_tokenizers

from ..layers.count_table import hash_pair, hash_text
from ..text.encoded_texts import Integers, Offsets
from ..tokenization import BOUNDARY_ID, BOUNDARY_TOKEN, UNKNOWN_ID, FeatureTokenizer
from .characters import TOKEN_PATTERN, Place, Script, fold_kana, normal_form, script
from .language import without_other_languages
from .segmentation import Words, segment

_ROW = struct.Struct("<4i")
_BOUNDARY_HASH = hash_text(BOUNDARY_TOKEN)
_WHOLE_WORD = Place.STARTS_WORD | Place.ENDS_WORD


class JapaneseSlangTokenizer(FeatureTokenizer):
    """Folds width and case, and passes over Chinese and Korean. Its inputs for each character:

    input_ids, script_ids: The character, and its `Script`.
    word_hashes, pos_ids, place_ids: Its word, the word's part of speech, and its `Place`.
    char_hashes: The same for hiragana and katakana, for the word lists.
    placed_char_hashes: Also tell whether it starts or ends a word, so that ワイ differs from the start of ワイン.
    """

    token_input_shapes: ClassVar = dict.fromkeys(
        ("input_ids", "script_ids", "word_hashes", "pos_ids", "place_ids", "char_hashes", "placed_char_hashes"), ()
    )
    model_input_names: ClassVar = [*token_input_shapes, "attention_mask"]

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(TOKEN_PATTERN), behavior="removed", invert=True)
        backend.decoder = decoders.Fuse()

    def prepare(self, texts: Sequence[str]) -> list[str]:
        return list(map(without_other_languages, super().prepare(texts)))

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        # The stock pipeline passes unknown tokens as written, and the backend's decoder fails on a lone surrogate.
        return "".join(tokens)

    def describe_token(self, token: str) -> bytes:
        if not token:
            return _ROW.pack(BOUNDARY_ID, Script.NONE, _BOUNDARY_HASH, 0)
        form = normal_form(token)
        char_id = self.backend_tokenizer.token_to_id(form) or UNKNOWN_ID
        return _ROW.pack(char_id, script(token), hash_text(fold_kana(form)), ord(form))

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> dict[str, Integers]:
        ids, scripts, char_hashes, codes = self._columns(texts, offsets)
        real = codes > 0
        words, after_space = _segment(codes, offsets)
        lengths = np.fromiter(map(len, words.surfaces), np.int64, len(words.surfaces))
        places = np.repeat(np.array(words.unknown, np.int64) * Place.UNKNOWN_WORD.value, lengths)
        places |= after_space * Place.AFTER_SPACE.value | np.roll(after_space, -1) * Place.BEFORE_SPACE.value
        places[lengths.cumsum() - lengths] |= Place.STARTS_WORD.value
        places[lengths.cumsum() - 1] |= Place.ENDS_WORD.value

        def for_tokens(of_characters: Integers, boundary: int) -> Integers:
            values = np.full(len(real), boundary, np.int64)
            values[real] = of_characters
            return values

        hash_of = {word: hash_text(word) for word in set(words.surfaces)}
        word_hashes = np.array([hash_of[word] for word in words.surfaces], np.int64)
        places = for_tokens(places, _WHOLE_WORD.value)
        return {
            "input_ids": ids,
            "script_ids": scripts,
            "word_hashes": for_tokens(word_hashes.repeat(lengths), _BOUNDARY_HASH),
            "pos_ids": for_tokens(np.array(words.pos_ids, np.int64).repeat(lengths) + 1, 0),
            "place_ids": places,
            "char_hashes": char_hashes,
            "placed_char_hashes": hash_pair(char_hashes, places & _WHOLE_WORD.value),
        }

    def split_words(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """The words of each text, in their normal forms."""
        offsets = self.split(texts := self.prepare(texts))
        surfaces = iter(_segment(self._columns(texts, offsets)[3], offsets)[0].surfaces)
        for tokens in offsets:
            words, left = [], len(tokens) - 2
            while left:
                words.append(next(surfaces))
                left -= len(words[-1])
            yield words

    def word_offsets(self, texts: Sequence[str]) -> Iterator[Offsets]:
        encoded = self.encode_texts(texts)
        for index, offsets in enumerate(encoded.offsets):
            starts = np.flatnonzero(encoded.row(index)["place_ids"] & Place.STARTS_WORD.value).tolist()
            yield [(offsets[first][0], offsets[end - 1][1]) for first, end in pairwise([*starts, len(offsets)])]

    def _columns(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> Integers:
        return np.frombuffer(self.packed_tokens(texts, offsets), "<i4").reshape(-1, 4).T.astype(np.int64, order="C")


def _segment(codes: Integers, offsets: Sequence[Offsets]) -> tuple[Words, Integers]:
    """Give MeCab the normal forms, a line for each text. Also say which characters follow a space or start a text."""
    real = codes > 0
    starts, ends = np.fromiter(chain.from_iterable(chain.from_iterable(offsets)), np.int64).reshape(-1, 2)[real].T
    text_numbers = np.repeat(np.arange(len(offsets)), [len(tokens) for tokens in offsets])[real]
    new_text = np.diff(text_numbers, prepend=-1) > 0
    after_space = new_text | (starts != np.roll(ends, 1))
    separators = np.where(new_text[after_space], ord("\n"), ord(" "))
    lines = np.insert(codes[real], np.flatnonzero(after_space), separators).astype("<u4").tobytes().decode("utf-32-le")
    return segment(lines), after_space.astype(np.int64)
