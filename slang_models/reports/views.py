"""The choices of a report's filter. The page has no script, so each row says by its classes which choices show it."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from ..glossary.entries import KINDS
from .masking import OFFENSIVE_KINDS

Item = TypeVar("Item")
_NAMES = ("Slang", "Abbreviations", "Contractions", "Profanity", "Slurs")
VIEWS = {
    "clean": ("No swearing", tuple(kind for kind in KINDS if kind not in OFFENSIVE_KINDS)),
    "all": ("All", KINDS),
    **{kind: (name, (kind,)) for kind, name in zip(KINDS, _NAMES, strict=True)},
}


def in_views(items: Iterable[tuple[Item, str]], most: int, skip: int = 0) -> list[tuple[Item, list[str]]]:
    """Of items with their kinds, those that are in some view's first `most` after `skip`, each with those views."""
    shown, counts = [], Counter[str]()
    for item, kind in items:
        counts.update(views := [view for view, (_, kinds) in VIEWS.items() if kind in kinds])
        if views := [view for view in views if skip < counts[view] <= skip + most]:
            shown.append((item, views))
    return shown
