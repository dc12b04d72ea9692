"""The meanings of slang terms."""

from .entries import bundled_glossary

__all__ = ["bundled_glossary"]
