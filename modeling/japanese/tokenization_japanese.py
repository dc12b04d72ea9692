"""The Japanese tokenizer."""

from ..tokenization import FeatureTokenizer
from .featurizer import JapaneseFeaturizer


class JapaneseSlangTokenizer(FeatureTokenizer):
    featurizer_class = JapaneseFeaturizer

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        # The stock pipeline passes unknown tokens as written, and the backend's decoder fails on a lone surrogate.
        return "".join(tokens)
