"""Registration with the Auto classes of transformers."""

from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

from .modeling.english.modeling_bilstm import SlangBiLstmCrfForTokenClassification, SlangBiLstmMlpForTokenClassification
from .modeling.english.tokenization_english import EnglishSlangTokenizer

TOKENIZER_OF_TAGGER = {
    SlangBiLstmCrfForTokenClassification: EnglishSlangTokenizer,
    SlangBiLstmMlpForTokenClassification: EnglishSlangTokenizer,
}


def register() -> None:
    for model_class, tokenizer_class in TOKENIZER_OF_TAGGER.items():
        config_class = model_class.config_class
        AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
        AutoTokenizer.register(config_class, tokenizer_class, exist_ok=True)
        for auto_class in (AutoModel, AutoModelForTokenClassification):
            auto_class.register(config_class, model_class, exist_ok=True)
