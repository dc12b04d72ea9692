"""Featurizers, tokenizers, configs and models. Nothing here reads a corpus or imports the rest of the package."""
