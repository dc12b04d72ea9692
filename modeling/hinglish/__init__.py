"""The Hinglish abuse classifier of Kapoor et al. (AAAI 2019)."""
