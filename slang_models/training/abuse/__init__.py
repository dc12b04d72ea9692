"""Trains the model that marks harmful words. `slang_models.train_classifier` is the command line."""
