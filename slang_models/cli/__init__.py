"""The `slang-models` command."""

from .options import main

__all__ = ["main"]
