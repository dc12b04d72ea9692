"""`slang_models.pipeline`: the stock pipelines' results, batched without being asked."""

import os
from typing import Any

import torch
from transformers import AutoModel, AutoModelForTokenClassification, PreTrainedConfig

from ..checkpoints import ENGLISH_TAGGER, resolve
from ..modeling.configuration import TaggerConfig, labels_of
from ..modeling.hinglish.configuration_lstm import HinglishLstmConfig
from ..modeling.layers.bio import is_bio
from .moderation import AbuseClassificationPipeline
from .pretrained import load_config, load_model, load_tokenizer
from .tagging import SlangTaggingPipeline, TransformerTaggingPipeline

_TAGGING, _CLASSIFICATION = "token-classification", "text-classification"


def pipeline(
    model: str | os.PathLike[str] = ENGLISH_TAGGER,
    *,
    task: str | None = None,
    revision: str | None = None,
    **kwargs: Any,
) -> Any:
    """Load a bundled name, a folder or a Hub id as a `SlangTaggingPipeline` or an `AbuseClassificationPipeline`.

    With `task`, a model for another task is refused. Other arguments, such as `device`, go to the pipeline.
    """
    path = resolve(model)
    where = {"revision": revision, "token": kwargs.pop("token", None)}
    config = load_config(path, **where)
    own_task, pipeline_class, auto_class = _kind_of(config)
    if own_task is None or task not in (None, own_task):
        raise ValueError(
            f"{model} is a {config.model_type} model, not one of ours for {task or 'tagging or moderation'}."
        )
    # transformers would also pick Apple's and others' accelerators, on which the models have never run.
    if kwargs.get("device") is None:
        kwargs["device"] = "cuda" if torch.cuda.is_available() else "cpu"
    return pipeline_class(
        model=load_model(auto_class, path, config=config, dtype=kwargs.pop("dtype", "auto"), **where),
        tokenizer=load_tokenizer(path, config=config, **where),
        task=own_task,
        **kwargs,
    )


def _kind_of(config: PreTrainedConfig) -> tuple[str | None, Any, Any]:
    if isinstance(config, TaggerConfig):
        return _TAGGING, SlangTaggingPipeline, AutoModel
    if isinstance(config, HinglishLstmConfig):
        return _CLASSIFICATION, AbuseClassificationPipeline, AutoModel
    if is_bio(labels_of(config)):
        return _TAGGING, TransformerTaggingPipeline, AutoModelForTokenClassification
    return None, None, None
