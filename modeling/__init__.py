"""Configs, tokenizers and models. Nothing here reads a corpus or imports the rest of the package."""

# Importing transformers registers every model, which must not happen while one of their modules is half imported.
import transformers  # noqa: F401
