"""Runs models on texts."""
