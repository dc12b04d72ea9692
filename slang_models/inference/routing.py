"""Sends each stretch of a text to the bundled tagger for its script, and joins their results."""

import re
from collections.abc import Callable
from math import prod
from typing import Any

from ..checkpoints import ENGLISH_TAGGER, JAPANESE_TAGGER
from ..modeling.japanese.language import has_japanese, without_other_languages
from ..modeling.text.limits import checked_text
from ..modeling.text.scripts import KANA, KANJI, blank
from ..modeling.text.seen_text import as_given, as_seen
from .results import Detection, FoundSpan
from .tagger import Detector, Tagger, TaggingOptions

_LATIN_WORD = re.compile(r"(?<![A-Za-z])(?![wW]+(?![A-Za-z]))[A-Za-z]+")
# Single Latin words go to both models, as Japanese has slang of its own among them. Its initials and "www" are its own.
_ENGLISH_PHRASE = re.compile(f"{_LATIN_WORD.pattern}(?:[ -@’]{{1,8}}{_LATIN_WORD.pattern})+")
_PHRASE_OR_BORROWED = re.compile(rf"(?P<phrase>{_ENGLISH_PHRASE.pattern})|\b(?:[A-Z]{{1,2}}|[wW]+)\b")
_NOT_FOR_ENGLISH = re.compile(f"[{KANA}{KANJI}\u3001-\u3007ー・ｰﾞﾟ\uac00-\ud7a3]+")
_LAUGHTER = re.compile(r"(?<![\w./@#])(?:[wｗ]{4,}(?!\.?\w)|[wｗ]{3}\W*\Z|\A[wｗ]{2}\Z)")
# All from the first such block on, but for emoji.
_EAST_ASIAN = re.compile("[\u2e80-\U0001efff\U0001fb00-\U0010ffff]")
_JAPANESE_LETTERS_PER_WORD = 2


def split_by_script(text: str) -> dict[str, str]:
    """What each model reads of a text as seen, with spaces for the rest. The main language comes first."""
    if "ww" not in text and (text.isascii() or not _EAST_ASIAN.search(text)):
        return {ENGLISH_TAGGER: text}
    english = _NOT_FOR_ENGLISH.sub(blank, text)
    if not has_japanese(text) and not _LAUGHTER.search(without_other_languages(text)):
        return {ENGLISH_TAGGER: english}
    japanese, words = _ENGLISH_PHRASE.sub(blank, text), len(_LATIN_WORD.findall(text))
    if not words:
        return {JAPANESE_TAGGER: japanese}
    if sum(map(len, _NOT_FOR_ENGLISH.findall(text))) >= _JAPANESE_LETTERS_PER_WORD * words:
        english = _PHRASE_OR_BORROWED.sub(lambda match: match["phrase"] or blank(match), english)
        return {JAPANESE_TAGGER: japanese, ENGLISH_TAGGER: english}
    return {ENGLISH_TAGGER: english, JAPANESE_TAGGER: japanese}


class Router(Detector):
    """Loads each tagger, by its name, when a text first needs it."""

    def __init__(self, load: Callable[[str], Tagger], *, on_cpu: bool, **options: Any) -> None:
        super().__init__(**options)
        self.load, self.taggers, self.on_cpu = load, dict[str, Tagger](), on_cpu

    @property
    def may_fork(self) -> bool:
        return self.on_cpu

    def tagger(self, name: str) -> Tagger:
        if name not in self.taggers:
            self.taggers[name] = self.load(name)
        return self.taggers[name]

    def detect_chunk(self, texts: list[str], options: TaggingOptions) -> list[Detection]:
        # Most texts go to the English model as they are, and need no joining.
        parts = [
            None if (own := split_by_script(as_seen(checked_text(text)))) == {ENGLISH_TAGGER: text} else own
            for text in texts
        ]
        inputs: dict[str, list[str]] = {ENGLISH_TAGGER: [], JAPANESE_TAGGER: []}
        for text, split in zip(texts, parts, strict=True):
            for name, part in split.items() if split else ((ENGLISH_TAGGER, text),):
                inputs[name].append(part)
        found = {name: iter(self.tagger(name).detect_chunk(some, options)) for name, some in inputs.items() if some}
        return [
            _join(text, [next(found[name]) for name in split]) if split else next(found[ENGLISH_TAGGER])
            for text, split in zip(texts, parts, strict=True)
        ]


def _join(text: str, results: list[Detection]) -> Detection:
    """Where spans overlap, the main language's stays."""
    main, *others = results
    if not others and main["text"] == text:
        return main
    taken = {at for span in main["spans"] for at in range(span["start"], span["end"])}
    added = [span for other in others for span in other["spans"] if taken.isdisjoint(range(span["start"], span["end"]))]
    spans = _in_given_text(text, [*main["spans"], *added])
    score = 1 - prod(1 - result["score"] for result in results)
    joined: Detection = {**main, "text": text, "has_slang": bool(spans), "score": score, "spans": spans}
    if "suspects" in main:
        # Each model suspects the other's slang.
        taken.update(at for span in added for at in range(span["start"], span["end"]))
        suspects = [span for span in main["suspects"] if taken.isdisjoint(range(span["start"], span["end"]))]
        joined["suspects"] = _in_given_text(text, suspects)
    return joined


def _in_given_text(text: str, spans: list[FoundSpan]) -> list[FoundSpan]:
    found = sorted(spans, key=lambda span: span["start"])
    offsets = as_given(text, [(span["start"], span["end"]) for span in found])
    return [
        {**span, "word": text[start:end], "start": start, "end": end}
        for span, (start, end) in zip(found, offsets, strict=True)
    ]
