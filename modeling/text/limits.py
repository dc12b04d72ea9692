"""What counts as a text."""

import re

MAX_TEXT_LENGTH = 1_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_length(text: str, name: str = "A text", limit: int = MAX_TEXT_LENGTH) -> str:
    if len(text) > limit:
        raise ValueError(f"{name} is longer than the limit of {limit:,} characters. Split it into parts.")
    return text


def checked_text(text: object) -> str:
    """Refuse what is not a text. Lone surrogates, which `tokenizers` can't hold, are replaced in place."""
    if not isinstance(text, str):
        raise TypeError(f"Each text must be a str, not {type(text).__name__}. Drop missing values or make them ''.")
    return text if check_length(text).isascii() else _SURROGATE.sub("\ufffd", text)
