"""Trains the classifier. `slang_models.train_classifier` is the command line."""
