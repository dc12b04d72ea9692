"""One `datasets` builder for each corpus, and one small reader for each source."""
