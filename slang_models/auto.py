"""Importing this module registers the models with the Auto classes of transformers."""

from typing import Any

from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
)
from wrapt import register_post_import_hook, wrap_function_wrapper

from .modeling.abuse.modeling_abuse import AbuseSpansForSequenceClassification
from .modeling.abuse.tokenization_abuse import AbuseTokenizer
from .modeling.english.modeling_bilstm import SlangBiLstmCrfForTokenClassification, SlangBiLstmMlpForTokenClassification
from .modeling.english.tokenization_english import EnglishSlangTokenizer
from .modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification
from .modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from .modeling.japanese.modeling_elmo import SlangElmoModel
from .modeling.japanese.modeling_elmo_crf import SlangElmoCrfForTokenClassification
from .modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from .modeling.tagger import TaggerPreTrainedModel
from .modeling.tokenization import FeatureTokenizer

_WORD_STRATEGIES = ("first", "max", "average")
TOKENIZER_OF_MODEL = {
    SlangBiLstmCrfForTokenClassification: EnglishSlangTokenizer,
    SlangBiLstmMlpForTokenClassification: EnglishSlangTokenizer,
    SlangElmoCrfForTokenClassification: JapaneseSlangTokenizer,
    SlangElmoModel: JapaneseSlangTokenizer,
    HinglishLstmForSequenceClassification: HinglishTokenizer,
    AbuseSpansForSequenceClassification: AbuseTokenizer,
}


def _register() -> None:
    for model_class, tokenizer_class in TOKENIZER_OF_MODEL.items():
        config_class = model_class.config_class
        # Saved checkpoints import their config and tokenizer from here, so that their own modules are free to move.
        globals()[config_class.__name__] = config_class
        AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
        AutoTokenizer.register(config_class, tokenizer_class, exist_ok=True)
        AutoModel.register(config_class, model_class, exist_ok=True)
        if issubclass(model_class, TaggerPreTrainedModel):
            AutoModelForTokenClassification.register(config_class, model_class, exist_ok=True)
        if model_class.__name__.endswith("SequenceClassification"):
            AutoModelForSequenceClassification.register(config_class, model_class, exist_ok=True)


def _keep_words_as_given(postprocess: Any, pipeline: Any, args: Any, kwargs: Any) -> Any:
    """Mends two things in the stock pipeline, for our tokenizers and no others, as a tokenizer has no way to.

    Under `first`, `max` and `average`, it takes all that lies between two spaces for one word, which loses "sick" in
    "sick," and nearly all Japanese spans. So these mean `simple`. And it rebuilds `word` from normalised tokens.
    """
    if not isinstance(pipeline.tokenizer, FeatureTokenizer):
        return postprocess(*args, **kwargs)
    if kwargs.get("aggregation_strategy") in _WORD_STRATEGIES:
        kwargs = kwargs | {"aggregation_strategy": type(kwargs["aggregation_strategy"]).SIMPLE}
    text = (args[0] if args else kwargs["all_outputs"])[0]["sentence"]
    return [span | {"word": text[span["start"] : span["end"]]} for span in postprocess(*args, **kwargs)]


def _give_hidden_states(postprocess: Any, pipeline: Any, args: Any, kwargs: Any) -> Any:
    """The stock feature extraction gives a model's first output, and ours have no form without their head."""
    if not isinstance(pipeline.tokenizer, FeatureTokenizer):
        return postprocess(*args, **kwargs)
    outputs, *others = args
    states = outputs["last_hidden_state"] if "last_hidden_state" in outputs else outputs["hidden_states"][-1]
    return postprocess([states], *others, **kwargs)


_register()
register_post_import_hook(
    lambda module: wrap_function_wrapper(module, "FeatureExtractionPipeline.postprocess", _give_hidden_states),
    "transformers.pipelines.feature_extraction",
)
register_post_import_hook(
    lambda module: wrap_function_wrapper(module, "TokenClassificationPipeline.postprocess", _keep_words_as_given),
    "transformers.pipelines.token_classification",
)
