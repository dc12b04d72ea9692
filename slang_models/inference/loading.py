"""`slang_models.load`: a model that is ready for texts, without torch wherever the checkpoint allows."""

import logging
import os
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..checkpoints import CLASSIFICATION, TAGGING, TOKENIZER_FILES, WEIGHTS_FILE, check_task, naming_the_damage, resolve
from .graph import GRAPH_FILE
from .graph_models import GraphTagger, is_ours, open_graph_model, read_featurizer
from .moderator import classifier_of
from .routing import Router
from .tagger import Tagger

logger = logging.getLogger(__name__)


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    task: str | None = None,
    device: Any = None,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Any:
    """Load a model: a `Detector`, which has `detect`, or a `Classifier`, which has `moderate`.

    Args:
        model: A bundled name, a folder or a Hub id. By default, each stretch of a text goes to the bundled English or
            Japanese tagger, by its script.
        task: With "token-classification" or "text-classification", a model for the other task is refused.
        device: Any but the CPU runs the model in torch.
        revision, token, cache_dir: For a Hub id.
        options: The defaults of each call. `TaggingOptions` and `ModerationOptions` list them.
    """
    on_cpu = device is None or str(device) == "cpu"
    if model is None:
        check_task("The default", "slang", TAGGING, task)
        return Router(partial(load, device=device), on_cpu=on_cpu, **options)
    path, ours, where = resolve(model), False, {"revision": revision, "token": token, "cache_dir": cache_dir}
    if on_cpu:
        with naming_the_damage(path):
            folder = Path(path) if Path(path).is_dir() else _download(path, where)
            ours = is_ours(folder)
            network = open_graph_model(folder) if ours else None
            featurizer = network and read_featurizer(folder, network.featurizer_class)
        if network and featurizer:
            is_tagger = isinstance(network, GraphTagger)
            check_task(model, network.config.model_type, TAGGING if is_tagger else CLASSIFICATION, task)
            runner_class: Any = Tagger if is_tagger else classifier_of
            return runner_class(featurizer, network, **options)

    advice = f"{model} has no {GRAPH_FILE} that fits its weights. `slang-models export` adds one"
    if not all(map(find_spec, ("torch", "transformers"))):
        problem = f"{advice}, and that" if ours else f"Running {model} on {'the CPU' if on_cpu else device}"
        raise ValueError(f"{problem} needs torch and transformers, which the full install of slang-models has.")
    from .pretrained import checked_device, load_for_texts, runner_of

    _, in_torch, tokenizer = load_for_texts(model, task=task, **where)
    if ours:
        logger.warning("%s, which spares the seconds that torch takes to start.", advice)
    return runner_of(in_torch.to(checked_device(device)), tokenizer, **options)


def _download(repo_id: str, where: dict[str, Any]) -> Path:
    """The cached folder with a Hub model's config and, if it is ours, with the rest of that commit's files."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    folder = Path(hf_hub_download(repo_id, "config.json", **where)).parent
    if is_ours(folder):
        where = where | {"revision": folder.name}
        with suppress(EntryNotFoundError):
            for name in (*TOKENIZER_FILES, WEIGHTS_FILE, GRAPH_FILE):
                hf_hub_download(repo_id, name, **where)
    return folder
