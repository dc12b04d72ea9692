"""Publishes a checkpoint, and nothing else that lies in its folder."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ..checkpoints import WEIGHTS_FILE, refuse_damaged_files, resolve
from ..inference.graph import GRAPH_FILE
from ..inference.pretrained import load_config, load_tokenizer
from ..modeling.tokenization import FeatureTokenizer
from .cards import make_card
from .export import export_graph, has_network_to_export
from .hub import Destination

_COPIED = (WEIGHTS_FILE, "model-*-of-*.safetensors", "model.safetensors.index.json", "README.md", "scores.json")
# What transformers would still read of an older model in the repository, and that model's scores.
_REPLACED = (
    *_COPIED,
    GRAPH_FILE,
    "pytorch_model*.bin",
    "pytorch_model.bin.index.json",
    "adapter_config.json",
    "adapter_model.*",
    "tokenizer.model",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "vocab.txt",
    "merges.txt",
    "spiece.model",
    "sentencepiece.bpe.model",
    "spm.model",
)


def push_model(model: str | os.PathLike[str], destination: Destination) -> str:
    """Upload a bundled name's or a folder's weights, config, tokenizer, graph, card and scores. Gives the address."""
    folder = Path(resolve(model))
    if not any(folder.glob("model*.safetensors")):
        raise ValueError(f"{model} is not a bundled model, or a folder with a model.safetensors.")
    refuse_damaged_files(folder)
    config, tokenizer = load_config(str(folder)), load_tokenizer(str(folder))
    if isinstance(tokenizer, FeatureTokenizer):
        tokenizer.check_publishable()
    with TemporaryDirectory() as scratch:
        staging = Path(scratch)
        for file in (file for pattern in _COPIED for file in folder.glob(pattern)):
            shutil.copyfile(file, staging / file.name)
        config.save_pretrained(staging)
        tokenizer.save_pretrained(staging)
        for name in ("config.json", "tokenizer_config.json"):
            _drop_paths(staging / name)
        if not (staging / "README.md").exists():
            make_card(config, str(config.architectures), {}, "No scores were recorded.").save(staging / "README.md")
        if has_network_to_export(staging):
            export_graph(staging)
        return destination.upload(staging, "model", _REPLACED)


def _drop_paths(file: Path) -> None:
    settings = json.loads(file.read_bytes())
    kept = {name: value for name, value in settings.items() if not name.endswith(("name_or_path", "_file", "_dir"))}
    file.write_text(json.dumps(kept, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
