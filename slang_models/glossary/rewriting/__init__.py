"""Puts a span in plain words, by the glossary's wordings and the grammar of its language."""

from .spans import plain_wordings

__all__ = ["plain_wordings"]
