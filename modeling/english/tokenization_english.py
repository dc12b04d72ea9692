"""The English tokenizer."""

from collections.abc import Iterable

from ..tokenization import FeatureTokenizer
from .featurizer import EnglishFeaturizer
from .spelling import is_stretched


class EnglishSlangTokenizer(FeatureTokenizer):
    featurizer_class = EnglishFeaturizer

    @classmethod
    def from_texts(cls, texts: Iterable[str], *, vocab_size: int, min_count: int = 2) -> "EnglishSlangTokenizer":
        """Build a tokenizer that knows the commonest forms of `texts`."""
        # Hashtags would crowd out words, and many name people.
        words = [
            form
            for form, count in EnglishFeaturizer().count_forms(texts).most_common()
            if count >= min_count and not is_stretched(form) and (form == "#" or not form.startswith("#"))
        ]
        return cls.from_vocabulary(words[:vocab_size])
