"""The tokenizer of the model that marks harmful words."""

from ..tokenization import FeatureTokenizer
from .featurizer import AbuseFeaturizer


class AbuseTokenizer(FeatureTokenizer):
    """`AbuseFeaturizer`'s settings are keyword arguments of `from_vocabulary`, and are saved with the tokenizer."""

    featurizer_class = AbuseFeaturizer
