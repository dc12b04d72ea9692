"""Pre-trains the Japanese vectors and language model."""
