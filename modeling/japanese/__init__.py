"""The Japanese tagger of Liu and Seki (2021), and the language model under it."""
