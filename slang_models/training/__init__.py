"""Trains a tagger from a recipe. `slang_models.train` is its command line."""
