"""The Hinglish featurizer: the pre-processing of Kapoor et al., or our phonetic one."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any, ClassVar

import numpy as np
from tokenizers import Tokenizer, pre_tokenizers

from ..text.count_table import Tables
from ..text.encoded_texts import Arrays, EncodedTexts, Floats, Integers, Offsets, ranges
from ..text.featurizer import BOUNDARY_TOKEN, UNKNOWN_ID, Featurizer
from ..text.hashing import distinct_spellings, hash_ngrams
from ..text.windows import Windows
from . import spelling

WORD_WIDTH = 16
PREPROCESSINGS = ("phonetic", "paper")


class HinglishFeaturizer(Featurizer):
    """Rewrites a text as the forms that the model reads. Offsets count in that rewritten text.

    Its settings:
        preprocessing: "phonetic" reads each word as its phonetic key, and drops none. "paper" drops emoji and stop
            words, transliterates, and translates word by word.
        own_forms: For "phonetic", the words that are not read as their key, with their forms.
        maskable: For "phonetic", the words that asterisks may hide, the likeliest first.
        stop_words, transliterations, translations: For "paper".
        variants: For "paper", translations by phonetic key, for spellings that `translations` lacks.
    """

    language, language_name = "hi", "hinglish"
    token_input_shapes: ClassVar = {"input_ids": (), "char_ids": (WORD_WIDTH,)}
    offsets_count_in_given_text: ClassVar = False

    @classmethod
    def configure_backend(cls, backend: Tokenizer) -> None:
        backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()

    def forms(self, texts: Sequence[str]) -> list[list[str]]:
        """The forms of each text."""
        return [text.split() for text in self.prepare(texts)]

    def prepare(self, texts: Sequence[str]) -> list[str]:
        chunked, forms_of = self._read(texts)
        return [" ".join(filter(None, map(forms_of.__getitem__, chunks))) for chunks in chunked]

    def describe_tokens(self, texts: Sequence[str], offsets: Sequence[Offsets]) -> Arrays:
        spans = zip(texts, offsets, strict=True)
        return self.describe_forms(
            [text[start:end] or BOUNDARY_TOKEN for text, tokens in spans for start, end in tokens]
        )

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        """Works on each distinct piece of text once, and finds no offsets."""
        chunked, forms_of = self._read(texts)
        forms_of[""] = BOUNDARY_TOKEN
        number_of = dict(zip(forms_of, range(len(forms_of)), strict=True))
        stream = chain.from_iterable(["", *chunks, ""] for chunks in chunked)
        numbers = np.fromiter(map(number_of.__getitem__, stream), np.int64)
        sizes = np.fromiter(map(len, map(str.split, forms_of.values())), np.int64)
        counts = sizes[numbers]
        # Each chunk of the stream stands for the run of its forms among all the distinct chunks' forms.
        tokens = ranges((sizes.cumsum() - sizes)[numbers], counts)
        lengths = np.diff(counts.cumsum()[np.cumsum([len(chunks) + 2 for chunks in chunked]) - 1], prepend=0)
        inputs = self.describe_forms(" ".join(forms_of.values()).split())
        return EncodedTexts({name: values.take(tokens, axis=0) for name, values in inputs.items()}, lengths)

    def _read(self, texts: Sequence[str]) -> tuple[list[list[str]], dict[str, str]]:
        """Each text's pieces between spaces, and the forms of each distinct piece.

        Forms are joined by spaces, since a list for each piece would keep the garbage collector busy.
        """
        chunked = [spelling.join_spelled_out(text).split() for text in super().prepare(texts)]
        distinct = list(dict.fromkeys(chain.from_iterable(chunked)))
        cleaned = spelling.clean(distinct)
        words = " ".join(cleaned).split()
        forms = iter(self._translate(words) if self._setting("preprocessing") == "paper" else self._phonetic(words))
        counts = map(len, map(str.split, cleaned))
        joined = [next(forms) if count == 1 else " ".join(filter(None, islice(forms, count))) for count in counts]
        return chunked, dict(zip(distinct, joined, strict=True))

    def _phonetic(self, words: list[str]) -> list[str]:
        candidates, own_forms = self._mask_candidates, self._setting("own_forms")
        words = [spelling.unmask(word, candidates) if "*" in word else word for word in words]
        return list(map(own_forms.get, words, spelling.phonetic_keys(words)))

    def _translate(self, words: list[str]) -> list[str]:
        stop_words = set(self._setting("stop_words"))
        roman, translations, variants = map(self._setting, ("transliterations", "translations", "variants"))
        words = [roman.get(word, word).replace("*", "") if word[0].isalpha() else "" for word in words]
        return [
            "" if word in stop_words else translations.get(word) or variants.get(key, word)
            for word, key in zip(words, spelling.phonetic_keys(words), strict=True)
        ]

    def describe_forms(self, forms: list[str]) -> Arrays:
        chars = np.array(list(map(str.encode, forms)), dtype=f"S{WORD_WIDTH}")
        return {
            "input_ids": np.fromiter(map(self.vocabulary.get, forms, repeat(UNKNOWN_ID)), np.int64),
            "char_ids": chars.view(np.uint8).reshape(-1, WORD_WIDTH),
        }

    @classmethod
    def window_margin(cls, config: Any) -> int:
        return config.window_size // 8

    @classmethod
    def look_up(cls, windows: Arrays, tables: Tables, config: Any) -> Arrays:
        inputs = {"mask": windows["attention_mask"], "input_ids": windows["input_ids"]}
        if config.num_subwords:
            spellings, inputs["spelling_ids"] = distinct_spellings(windows["char_ids"])
            inputs["ngrams"], inputs["ngram_weights"] = hash_ngrams(spellings, config.num_subwords)
        return inputs

    def _setting(self, name: str) -> Any:
        return self.settings.get(name, {})

    @cached_property
    def _mask_candidates(self) -> str:
        return "\n".join(["", *self._setting("maskable"), ""])


def least_benign(windows: Windows, logits: Floats) -> Integers:
    """For each post, the place in `logits` of its window that is least likely to have the first label."""
    return windows.lowest_of_each_text(logits[:, 0] - np.logaddexp.reduce(logits, axis=1))
