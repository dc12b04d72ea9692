"""Building blocks in plain torch, shared by the models of every language."""
