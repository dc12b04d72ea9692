"""Importing this module registers the models with the Auto classes of transformers."""

from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
)

from .modeling.english.modeling_bilstm import SlangBiLstmCrfForTokenClassification, SlangBiLstmMlpForTokenClassification
from .modeling.english.tokenization_english import EnglishSlangTokenizer
from .modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification
from .modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from .modeling.japanese.modeling_elmo import SlangElmoModel
from .modeling.japanese.modeling_elmo_crf import SlangElmoCrfForTokenClassification
from .modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from .modeling.tagger import TaggerPreTrainedModel

TOKENIZER_OF_MODEL = {
    SlangBiLstmCrfForTokenClassification: EnglishSlangTokenizer,
    SlangBiLstmMlpForTokenClassification: EnglishSlangTokenizer,
    SlangElmoCrfForTokenClassification: JapaneseSlangTokenizer,
    SlangElmoModel: JapaneseSlangTokenizer,
    HinglishLstmForSequenceClassification: HinglishTokenizer,
}


def _register() -> None:
    for model_class, tokenizer_class in TOKENIZER_OF_MODEL.items():
        config_class = model_class.config_class
        # Saved checkpoints import their config from here, so that its own module is free to move.
        globals()[config_class.__name__] = config_class
        AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
        AutoTokenizer.register(config_class, tokenizer_class, exist_ok=True)
        AutoModel.register(config_class, model_class, exist_ok=True)
        if issubclass(model_class, TaggerPreTrainedModel):
            AutoModelForTokenClassification.register(config_class, model_class, exist_ok=True)
        if model_class is HinglishLstmForSequenceClassification:
            AutoModelForSequenceClassification.register(config_class, model_class, exist_ok=True)


_register()
