"""Turns texts into a network's inputs, in two steps: first each token's own, then what the model's tables add."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, processors

from .bio import BioScheme, labels_of
from .count_table import CountTable, Tables
from .decoding import Units
from .encoded_texts import Arrays, EncodedTexts, Floats, Integers, Offsets
from .limits import checked_text
from .seen_text import as_seen, given_offsets
from .terms import Matches
from .word_lists import match_word_lists

# The boundary token starts and ends every text, so that an empty text still has tokens.
SPECIAL_TOKENS = PAD_TOKEN, UNKNOWN_TOKEN, BOUNDARY_TOKEN = "<pad>", "<unk>", "<s>"
PAD_ID, UNKNOWN_ID, BOUNDARY_ID = range(3)

_MOST_CACHED_TOKENS = 75_000
_LONGEST_CACHED_TOKEN = 40
# `tokenizers` takes a kilobyte for each token, so it gets a long text in parts, which end between tokens if they can.
_LONGEST_PART = 20_000
_PART = re.compile(rf".{{1,{_LONGEST_PART}}}[^\s。]{{0,{_LONGEST_PART}}}", re.DOTALL)


class TextEncoder(Protocol):
    """What inference and training need of a featurizer. Offsets start and end with a boundary's, which is (0, 0)."""

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts: ...

    def word_offsets(self, texts: Sequence[str]) -> Iterable[Offsets]: ...


class Featurizer:
    """One subclass for each language.

    Args:
        vocabulary: The id of each token. Splitting text needs none.
        settings: What the tokenizer saved in its `tokenizer_config.json`.
    """

    # The language's code, as in results, and its name, as in recipes.
    language: ClassVar[str]
    language_name: ClassVar[str]
    has_spaces: ClassVar[bool] = True
    # The shape of each input for one token.
    token_input_shapes: ClassVar[dict[str, tuple[int, ...]]]
    # False for a featurizer that rewrites a text so far that its offsets count in the rewritten one.
    offsets_count_in_given_text: ClassVar[bool] = True
    # For each word list, the input that it reads and the name of its table.
    word_list_tables: ClassVar[dict[str, str]] = {}
    # On a CPU, a larger batch leaves the cache and has more padding, and a smaller one spends its time in `look_up`.
    tokens_per_batch: ClassVar[int] = 2048

    def __init__(self, vocabulary: Mapping[str, int] | None = None, settings: Mapping[str, Any] | None = None) -> None:
        self.vocabulary, self.settings = vocabulary or {}, settings or {}

    def __getstate__(self) -> dict[str, Any]:
        return {"vocabulary": self.vocabulary, "settings": self.settings}

    @classmethod
    def new_backend(cls, tokens: Iterable[str] = ()) -> Tokenizer:
        """A `tokenizers` tokenizer whose ids follow the special tokens and then `tokens`."""
        vocabulary = {token: index for index, token in enumerate(dict.fromkeys([*SPECIAL_TOKENS, *tokens]))}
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
        """The texts as they are split."""
        return [as_seen(checked_text(text)) for text in texts]

    def find_tokens(self, text: str) -> Iterable[tuple[int, int]]:
        """The offsets of a prepared text's tokens, with no boundaries."""
        if len(text) <= _LONGEST_PART:
            return self._splitter.encode(text, add_special_tokens=False).offsets
        return (
            (part.start() + start, part.start() + end)
            for part in _PART.finditer(text)
            for start, end in self._splitter.encode(part[0], add_special_tokens=False).offsets
        )

    def vocabulary_words(self, text: str) -> list[str]:
        """Its tokens, as a vocabulary spells them."""
        (prepared,) = self.prepare([text])
        return [self.form_of(prepared[start:end]) for start, end in self.find_tokens(prepared)]

    def form_of(self, token: str) -> str:
        return token

    def split(self, text: str) -> Offsets:
        """The same, between two boundaries."""
        return [(0, 0), *self.find_tokens(text), (0, 0)]

    def token_offsets(self, texts: Sequence[str]) -> Sequence[Offsets]:
        """The offsets of each text's tokens, in the text as given."""
        prepared = self.prepare(texts)
        return given_offsets(texts, lambda index: self.split(prepared[index]))

    def word_offsets(self, texts: Sequence[str]) -> Iterable[Offsets]:
        return self.token_offsets(texts)

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        prepared = self.prepare(texts)
        # As lists, the offsets of a long text would take several times the memory of all its inputs.
        offsets = [
            np.fromiter(chain((0, 0), chain.from_iterable(self.find_tokens(text)), (0, 0)), np.int32).reshape(-1, 2)
            for text in prepared
        ]
        return EncodedTexts(
            self.describe_tokens(prepared, offsets),
            np.array(list(map(len, offsets)), np.int64),
            given_offsets(texts, lambda index: list(_pairs(offsets[index]))),
        )

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Any]) -> Arrays:
        """Each input for all the tokens, end to end. `offsets` are each text's, as a list or an array."""
        raise NotImplementedError

    def describe_token(self, token: str) -> bytes:
        """What is known of a token without its context, packed. An empty token is the boundary."""
        raise NotImplementedError

    def packed_tokens(self, texts: Sequence[str], offsets: Sequence[Any]) -> bytes:
        rows = self.token_rows
        return b"".join(
            [
                rows[text[start:end]]
                for text, own in zip(texts, offsets, strict=True)
                for start, end in (_pairs(own) if isinstance(own, np.ndarray) else own)
            ]
        )

    @cached_property
    def token_rows(self) -> "TokenCache":
        return TokenCache(self.describe_token)

    @cached_property
    def _splitter(self) -> Tokenizer:
        return self.new_backend()

    @classmethod
    def window_margin(cls, config: Any) -> int:
        return config.window_margin

    @classmethod
    def look_up(cls, windows: Arrays, tables: Tables, config: Any) -> Arrays:
        """The network's inputs for a batch of windows: integers as int64, and real numbers as float32."""
        raise NotImplementedError

    @classmethod
    def scheme(cls, config: Any) -> BioScheme:
        return BioScheme(labels_of(config))

    @classmethod
    def units(cls, encoded: EncodedTexts, config: Any) -> Units:
        return Units(encoded, encoded.inputs["input_ids"] != BOUNDARY_ID)

    def as_read(self, word: str) -> str:
        """The spelling that a word in lower case is taken for."""
        return word

    def can_read(self, term: str) -> bool:
        """Whether a glossary's term, in lower case, can be told from other text by its tokens."""
        raise NotImplementedError

    def respellings(self, term: str, inflected: Sequence[str], *, guess: bool) -> list[str]:
        """Other ways to write a term and its `inflected` forms. `guess` adds the less likely ones."""
        raise NotImplementedError

    def stretched(self, term: str) -> list[str]:
        """What else a term is read as when its letters are drawn out."""
        return []

    def keys_of_terms(self, terms: Sequence[str]) -> tuple[Integers, Integers]:
        """For terms `as_read`: the keys that `match` gives their tokens, end to end, and how many each term has."""
        raise NotImplementedError

    @classmethod
    def match(cls, inputs: Arrays, terms: CountTable) -> Matches:
        """Where the terms are in texts end to end."""
        raise NotImplementedError

    @classmethod
    def word_list_features(cls, windows: Arrays, tables: Tables, config: Any) -> Floats:
        """Training brings its own, from lists that were counted without the sentence."""
        if "word_list_features" in windows:
            return windows["word_list_features"]
        lists = [tables[name] for name in cls.word_list_tables.values()]
        return match_word_lists(lists, [windows[name] for name in cls.word_list_tables], config.max_phrase_length)


def _pairs(offsets: NDArray[np.int32]) -> Iterator[tuple[int, int]]:
    numbers = iter(offsets.ravel().data)
    return zip(numbers, numbers, strict=True)


class TokenCache(dict[str, Any]):
    """Bounded in size, and faster to read than `lru_cache`."""

    def __init__(self, describe: Callable[[str], Any]) -> None:
        self.describe = describe

    def __missing__(self, token: str) -> Any:
        row = self.describe(token)
        if len(self) >= _MOST_CACHED_TOKENS:
            # The common words came early, so the latest make room.
            while len(self) > _MOST_CACHED_TOKENS * 3 // 4:
                self.popitem()
        if len(token) <= _LONGEST_CACHED_TOKEN:
            self[token] = row
        return row


def check_saved_settings(settings: Mapping[str, Any], folder: object) -> None:
    if "pad_token" not in settings:
        raise ValueError(f"The tokenizer_config.json of {folder} is missing or incomplete.")
