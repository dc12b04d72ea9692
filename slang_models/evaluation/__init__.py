"""Scores models, lists their mistakes, and checks how robust they are."""
