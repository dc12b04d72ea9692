"""The Japanese featurizer: characters, each aligned with its MeCab word."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count, pairwise
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, decoders, pre_tokenizers

from ..text.bio import BioScheme, labels_of
from ..text.count_table import CountTable, Tables
from ..text.decoding import Units
from ..text.encoded_texts import Arrays, EncodedTexts, Flags, Integers, Offsets
from ..text.featurizer import BOUNDARY_ID, BOUNDARY_TOKEN, UNKNOWN_ID, Featurizer, TokenCache
from ..text.hashing import hash_pair, hash_text
from ..text.scripts import fold_kana, to_katakana
from ..text.terms import Matches, find_terms
from ..text.word_lists import match_word_lists
from .characters import ADDRESS, MAY_JOIN, TOKEN_PATTERN, Place, Script, normal_form, script
from .edges import drawn_out, may_start, stand_alone
from .language import without_other_languages
from .segmentation import Words, segment

_ROW = struct.Struct("<4i")
_BOUNDARY_HASH = hash_text(BOUNDARY_TOKEN)
_WHOLE_WORD = Place.STARTS_WORD | Place.ENDS_WORD
# Its word's hash, its part of speech and its place.
_OF_BOUNDARY = np.array([[_BOUNDARY_HASH], [0], [_WHOLE_WORD.value]], np.int32)


class JapaneseFeaturizer(Featurizer):
    """Folds width and case, and passes over Chinese and Korean. Its inputs for each character:

    input_ids, script_ids: The character, and its `Script`.
    word_hashes, pos_ids, place_ids: Its word, the word's part of speech, and its `Place`.
    char_hashes: The same for hiragana and katakana, for the word lists.
    placed_char_hashes: Also tell whether it starts or ends a word, so that ワイ differs from the start of ワイン.
    """

    language, language_name, has_spaces = "ja", "japanese", False
    token_input_shapes: ClassVar = dict.fromkeys(
        ("input_ids", "script_ids", "word_hashes", "pos_ids", "place_ids", "char_hashes", "placed_char_hashes"), ()
    )
    word_list_tables: ClassVar = {
        name: f"encoder.added.word_lists.{name}.counts" for name in ("char_hashes", "placed_char_hashes")
    }

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.pre_tokenizer = pre_tokenizers.Split(Regex(TOKEN_PATTERN), behavior="removed", invert=True)
        backend.decoder = decoders.Fuse()

    def prepare(self, texts: Sequence[str]) -> list[str]:
        return list(map(without_other_languages, super().prepare(texts)))

    def find_tokens(self, text: str) -> Iterable[tuple[int, int]]:
        if MAY_JOIN.search(text):
            return super().find_tokens(text)
        return compress(pairwise(count()), map(self._is_token.__getitem__, text))

    @cached_property
    def _is_token(self) -> TokenCache:
        """Asking the backend once for each character is several times faster than once for each text."""
        return TokenCache(lambda character: bool(Featurizer.find_tokens(self, character)))

    def form_of(self, token: str) -> str:
        return normal_form(token)

    def describe_token(self, token: str) -> bytes:
        if not token:
            return _ROW.pack(BOUNDARY_ID, Script.NONE, _BOUNDARY_HASH, 0)
        form = normal_form(token)
        char_id = self.vocabulary.get(form) or UNKNOWN_ID
        return _ROW.pack(char_id, script(token), hash_text(fold_kana(form)), ord(form))

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Any]) -> Arrays:
        ids, scripts, char_hashes, codes = self._columns(texts, offsets)
        real = codes > 0
        words, after_space = _segment(codes, offsets)
        lengths = np.fromiter(map(len, words.surfaces), np.int64, len(words.surfaces))
        hash_of = {word: hash_text(word) for word in set(words.surfaces)}
        of_words = np.array([list(map(hash_of.__getitem__, words.surfaces)), words.pos_ids, words.unknown], np.int32)
        hashes, pos_ids, places = of_words.repeat(lengths, axis=1)
        places *= Place.UNKNOWN_WORD.value
        places += after_space * Place.AFTER_SPACE.value
        places[:-1] += after_space[1:] * Place.BEFORE_SPACE.value
        places[-1:] |= Place.BEFORE_SPACE.value
        places[(ends := lengths.cumsum()) - lengths] |= Place.STARTS_WORD.value
        places[ends - 1] |= Place.ENDS_WORD.value
        of_tokens = _OF_BOUNDARY.repeat(len(real), axis=1)
        of_tokens[:, real] = hashes, pos_ids + 1, places
        hashes, pos_ids, places = of_tokens
        return {
            "input_ids": ids,
            "script_ids": scripts,
            "word_hashes": hashes,
            "pos_ids": pos_ids,
            "place_ids": places,
            "char_hashes": char_hashes,
            "placed_char_hashes": hash_pair(char_hashes.astype(np.int64), places & _WHOLE_WORD.value).astype(np.int32),
        }

    def split_words(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """The words of each text, in their normal forms."""
        offsets = list(map(self.split, texts := self.prepare(texts)))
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
            starts = np.flatnonzero(_starts_word(encoded.row(index))).tolist()
            yield [(offsets[first][0], offsets[end - 1][1]) for first, end in pairwise([*starts, len(offsets)])]

    def can_read(self, term: str) -> bool:
        """All addresses and handles have one form."""
        return term.isalnum() or all(normal_form(term[start:end]) != ADDRESS for start, end in self.find_tokens(term))

    def respellings(self, term: str, inflected: Sequence[str], *, guess: bool) -> list[str]:
        """In the other kana, unless the term is so short that it would be another word."""
        if len(term) < (3 if guess else 5) or term.isascii():
            return []
        # An ending stays in hiragana, as in ググる.
        stem = term[:-1] if inflected else term
        others = {fold_kana(stem), to_katakana(stem)} - {stem}
        return [to_katakana(term), *(other + form[len(stem) :] for other in others for form in (term, *inflected))]

    def keys_of_terms(self, terms: Sequence[str]) -> tuple[Integers, Integers]:
        tokens = [own if own.isalnum() else [own[start:end] for start, end in self.find_tokens(own)] for own in terms]
        rows = b"".join(map(self.token_rows.__getitem__, chain.from_iterable(tokens)))
        _, scripts, char_hashes, _ = np.frombuffer(rows, "<i4").reshape(-1, 4).T
        return _term_keys(char_hashes, scripts), np.fromiter(map(len, tokens), np.int64, len(terms))

    @classmethod
    def match(cls, inputs: Arrays, terms: CountTable) -> Matches:
        places, scripts = inputs["place_ids"], inputs["script_ids"]
        matches = find_terms(terms, _term_keys(inputs["char_hashes"], scripts), may_start(places, scripts))
        matches = drawn_out(matches, places, inputs["char_hashes"])
        return matches.take(stand_alone(matches, places, scripts))

    @classmethod
    def look_up(cls, windows: Arrays, tables: Tables, config: Any) -> Arrays:
        inputs = {name: windows[name] for name in ("place_ids", "pos_ids", "script_ids")}
        matches = [cls.word_list_features(windows, tables, config)] if "word_list" in config.features else []
        if "dictionary" in config.features:
            dictionary = tables["encoder.added.dictionary.counts"]
            matches.append(match_word_lists([dictionary], [windows["char_hashes"]], config.max_phrase_length))
        if matches:
            inputs["matches"] = np.concatenate(matches, axis=-1)
        return inputs | group_into_words(windows, tables["encoder.embeddings.word_ids"])

    @classmethod
    def scheme(cls, config: Any) -> BioScheme:
        return BioScheme(labels_of(config), pieces=config.level == "word")

    @classmethod
    def units(cls, encoded: EncodedTexts, config: Any) -> Units:
        word_starts = _starts_word(encoded.inputs) if config.level == "word" else None
        return Units(encoded, encoded.inputs["input_ids"] != BOUNDARY_ID, word_starts)

    def _columns(self, texts: Sequence[str], offsets: Sequence[Any]) -> NDArray[Any]:
        return np.frombuffer(self.packed_tokens(texts, offsets), "<i4").reshape(-1, 4).T.copy()


def group_into_words(rows: Arrays, word_ids: CountTable) -> Arrays:
    """What `Alignment` takes, with the ids of the characters (batch, time) and of their words (batch, words)."""
    mask = rows["attention_mask"]
    starts = _starts_word(rows) & mask
    # A window may begin in the middle of a word.
    starts[:, 0] = mask[:, 0]
    numbers = starts.cumsum(1)
    word_mask = np.arange(numbers[:, -1].max(initial=1)) < numbers[:, -1:]
    word_of = np.maximum(numbers - 1, 0) + word_mask.shape[1] * np.arange(len(mask))[:, None]
    ids, lengths = np.full(word_mask.shape, UNKNOWN_ID), np.bincount(word_of[mask], minlength=word_mask.size)
    ids[word_mask] = np.maximum(word_ids(rows["word_hashes"][starts])[:, 0], UNKNOWN_ID)
    shares = (mask / np.maximum(lengths, 1)[word_of]).astype(np.float32)
    alignment = {"mask": mask, "word_mask": word_mask, "word_of": word_of, "shares": shares}
    return alignment | {"char_ids": rows["input_ids"], "word_ids": ids}


def _term_keys(char_hashes: Integers, script_ids: Integers) -> Integers:
    """They tell the kana apart, since レス is slang and れす is not."""
    return char_hashes + (script_ids == Script.KATAKANA.value) * np.int64(2**31)


def _starts_word(inputs: Arrays) -> Flags:
    return (inputs["place_ids"] & Place.STARTS_WORD.value) > 0


def _segment(codes: Integers, offsets: Sequence[Any]) -> tuple[Words, Flags]:
    """Give MeCab the normal forms, a line for each text. Also say which characters follow a space or start a text."""
    (real,) = codes.nonzero()
    starts, ends = np.concatenate([np.empty((0, 2), np.int32), *(own for own in offsets if len(own))]).T
    # A text that was cut short may have no boundary.
    new_text = np.zeros(len(codes) + 1, bool)
    new_text[list(accumulate(map(len, offsets), initial=0))] = True
    new_text[1:] |= codes == 0
    after_space = (new_text := new_text[real]) | (starts[real] != ends[real - 1])
    marked = np.empty((len(real), 2), "<u4")
    marked[:, 0], marked[:, 1] = np.where(new_text, ord("\n"), after_space * ord(" ")), codes[real]
    return segment(marked[marked > 0].tobytes().decode("utf-32-le")), after_space
