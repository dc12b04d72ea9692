"""Trains the taggers. `slang_models.train` is the command line."""
