"""Adapters for the tools that users already have."""
