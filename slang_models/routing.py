"""Sends each text to the bundled tagger for its script."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from .batching import chunks
from .checkpoints import ENGLISH_TAGGER, JAPANESE_TAGGER
from .writers import Result

# Kana and kanji, less the marks ・, ー and ゛, which alone make no word.
_JAPANESE = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff6f\uff71-\uff9d\u3400-\u9fff\U00020000-\U0003ffff]")
# English text borrows this kana for a face: ¯\_(ツ)_/¯.
_FACE = re.compile(r"\([ツﾂッシ]\)")


def is_japanese(text: str) -> bool:
    return not text.isascii() and _JAPANESE.search(_FACE.sub("", text)) is not None


class Router:
    """Loads each tagger when a text first needs it."""

    def __init__(self, load: Callable[[str], Callable[[Iterable[str]], Iterable[Result]]]) -> None:
        self._load = cache(load)

    def __call__(self, texts: Iterable[str]) -> Iterator[Result]:
        for chunk in chunks(texts):
            names = [JAPANESE_TAGGER if is_japanese(text) else ENGLISH_TAGGER for text in chunk]
            results = {
                wanted: iter(
                    self._load(wanted)([text for text, name in zip(chunk, names, strict=True) if name == wanted])
                )
                for wanted in set(names)
            }
            yield from (next(results[name]) for name in names)
