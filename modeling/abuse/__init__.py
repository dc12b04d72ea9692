"""The Hinglish model that marks harmful words, and labels a post by them."""
