"""Sends each text to the bundled tagger for its script."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from .batched_pipeline import Result
from .batching import chunks
from .checkpoints import ENGLISH_TAGGER, JAPANESE_TAGGER
from .tagging import SlangTaggingPipeline

# Kana and kanji, less the marks ・, ー and ゛, which alone make no word.
_JAPANESE = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff6f\uff71-\uff9d\u3400-\u9fff\U00020000-\U0003ffff]")
# English text borrows this kana for a face: ¯\_(ツ)_/¯.
_FACE = re.compile(r"\([ツﾂッシ]\)")


def tagger_for(text: str) -> str:
    is_japanese = not text.isascii() and _JAPANESE.search(_FACE.sub("", text))
    return JAPANESE_TAGGER if is_japanese else ENGLISH_TAGGER


class Router:
    """Loads each tagger when a text first needs it."""

    def __init__(self, load: Callable[[str], SlangTaggingPipeline]) -> None:
        self._load = cache(load)

    def detect(self, texts: Iterable[str]) -> Iterator[Result]:
        for chunk in chunks(texts):
            names = list(map(tagger_for, chunk))
            results = {
                wanted: iter(
                    self._load(wanted).detect([text for text, name in zip(chunk, names, strict=True) if name == wanted])
                )
                for wanted in set(names)
            }
            yield from (next(results[name]) for name in names)
