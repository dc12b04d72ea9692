"""`slang_models.pipeline`: the stock pipelines' results, batched without being asked."""

import os
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer

from .checkpoints import ENGLISH_TAGGER, resolve
from .modeling.configuration import TaggerConfig
from .modeling.hinglish.configuration_lstm import HinglishLstmConfig
from .moderation import AbuseClassificationPipeline
from .tagging import SlangTaggingPipeline

_PIPELINES = {
    TaggerConfig: ("token-classification", SlangTaggingPipeline),
    HinglishLstmConfig: ("text-classification", AbuseClassificationPipeline),
}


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
    config = AutoConfig.from_pretrained(path, revision=revision)
    for config_class, (own_task, pipeline_class) in _PIPELINES.items():
        if isinstance(config, config_class) and task in (None, own_task):
            return pipeline_class(
                model=AutoModel.from_pretrained(
                    path, config=config, revision=revision, dtype=kwargs.pop("dtype", "auto")
                ),
                tokenizer=AutoTokenizer.from_pretrained(path, config=config, revision=revision),
                task=own_task,
                **kwargs,
            )
    raise ValueError(f"{model} is a {config.model_type} model, not one of ours for {task or 'tagging or moderation'}.")
