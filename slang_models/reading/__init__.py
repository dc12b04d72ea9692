"""Reads the files that users bring. Nothing here imports torch, so a bad file is reported at once."""
