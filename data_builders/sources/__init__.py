"""Readers of third-party sources. Each takes a `SourceFiles` and gives plain Python values."""
