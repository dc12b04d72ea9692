"""The limit on the length of one text."""

MAX_TEXT_LENGTH = 1_000_000


def check_length(text: str, name: str = "A text") -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"{name} is longer than the limit of {MAX_TEXT_LENGTH:,} characters. Split it into parts.")
