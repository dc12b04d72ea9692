"""The Hinglish tokenizer."""

from ..tokenization import FeatureTokenizer
from .featurizer import HinglishFeaturizer


class HinglishTokenizer(FeatureTokenizer):
    """`HinglishFeaturizer`'s settings are keyword arguments of `from_vocabulary`, and are saved with the tokenizer."""

    featurizer_class = HinglishFeaturizer

    def check_publishable(self) -> None:
        if self.init_kwargs.get("preprocessing") == "paper":
            raise ValueError("This tokenizer holds the word lists of Kapoor et al., which have no licence.")
