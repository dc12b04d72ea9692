"""The featurizer of each model that can be run on texts."""

from .abuse.featurizer import AbuseFeaturizer
from .english.featurizer import EnglishFeaturizer
from .hinglish.featurizer import HinglishFeaturizer
from .japanese.featurizer import JapaneseFeaturizer
from .text.featurizer import Featurizer

FEATURIZER_OF_TAGGER: dict[str, type[Featurizer]] = {
    "slang-bilstm-crf": EnglishFeaturizer,
    "slang-bilstm-mlp": EnglishFeaturizer,
    "slang-ja-elmo-crf": JapaneseFeaturizer,
}
FEATURIZER_OF_MODEL = FEATURIZER_OF_TAGGER | {
    "hinglish-abuse-lstm": HinglishFeaturizer,
    "hinglish-abuse-spans": AbuseFeaturizer,
}
FEATURIZER_OF_LANGUAGE = {featurizer.language: featurizer for featurizer in FEATURIZER_OF_MODEL.values()}


def has_spaces(language: str) -> bool:
    """A transformer's language may be one that we have no featurizer for."""
    return FEATURIZER_OF_LANGUAGE.get(language, Featurizer).has_spaces
