"""Our models with their networks in ONNX Runtime. Nothing here imports torch or transformers."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import deserialize

from ..checkpoints import TOKENIZER_FILES, WEIGHTS_FILE
from ..modeling.featurizers import FEATURIZER_OF_MODEL, FEATURIZER_OF_TAGGER
from ..modeling.text.chain import Chain
from ..modeling.text.count_table import CountTable
from ..modeling.text.encoded_texts import Arrays, Floats, Integers
from ..modeling.text.featurizer import Featurizer, check_saved_settings
from ..modeling.text.models import WindowedModel, WindowedTagger
from ..modeling.text.versions import FORMAT_VERSION, check_format_version
from ..modeling.text.windows import Windows
from .graph import GRAPH_FILE, Graph, fingerprint, network_weights
from .workers import usable_cores

# Each thread holds the states of a batch, and Python's own share of the work leaves little for more to gain.
_MOST_THREADS = 4


class GraphModel(WindowedModel):
    def __init__(self, config: dict[str, Any], tensors: Arrays, graph: Graph) -> None:
        self.featurizer_class, self.graph = FEATURIZER_OF_MODEL[config["model_type"]], graph
        self.config = SimpleNamespace(**config | {"language": self.featurizer_class.language})
        tables = (name.removesuffix(".keys") for name in tensors if name.endswith(".keys"))
        self.tables = {name: CountTable(tensors[f"{name}.keys"], tensors[f"{name}.values"]) for name in tables}

    def score_windows(self, windows: Windows) -> Iterator[Floats]:
        def score(batch: Integers) -> Floats:
            return self.graph(self.featurizer_class.look_up(windows.cut(batch), self.tables, self.config))

        if len(windows.batches) == 1 or (cores := usable_cores()) == 1:
            yield from map(score, windows.batches)
            return
        # The threads end with the call, so a fork finds none.
        with ThreadPoolExecutor(min(cores, _MOST_THREADS)) as threads:
            yield from threads.map(score, windows.batches)


class GraphTagger(GraphModel, WindowedTagger):
    def __init__(self, config: dict[str, Any], tensors: Arrays, graph: Graph) -> None:
        super().__init__(config, tensors, graph)
        self.scheme = self.featurizer_class.scheme(self.config)
        names = [f"head.crf.{name}" for name in ("transitions", "start_scores", "end_scores")]
        self._chain = Chain.of_independent_tags(self.scheme)
        if names[0] in tensors:
            self._chain = Chain(self.scheme, *(tensors[name].astype("float32") for name in names))

    def chain(self) -> Chain:
        return self._chain

    def terms(self) -> CountTable | None:
        return self.tables.get("glossary")

    def plain(self) -> CountTable | None:
        return self.tables.get("plain_words") if getattr(self.config, "first_look", False) else None


def read_config(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "config.json").read_bytes())


def is_ours(folder: Path) -> bool:
    """Whether it holds one of our taggers or classifiers, which are the models that have a graph."""
    return read_config(folder).get("model_type") in FEATURIZER_OF_MODEL


def read_tensors(folder: Path) -> Arrays:
    """They are read, not mapped, so that a later save to the folder can't change a model that is in use."""
    return {name: _as_array(**stored) for name, stored in deserialize((folder / WEIGHTS_FILE).read_bytes())}


def _as_array(dtype: str, shape: list[int], data: bytes) -> NDArray[Any]:
    # NumPy has no bfloat16, which is the upper half of a float32.
    if dtype == "BF16":
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32).reshape(shape)
    return np.frombuffer(data, f"<{dtype[0].lower()}{int(dtype[1:]) // 8}").reshape(shape)


def read_featurizer(folder: Path, featurizer_class: type[Featurizer]) -> Featurizer:
    backend, settings = (json.loads((folder / name).read_bytes()) for name in TOKENIZER_FILES)
    check_saved_settings(settings, folder)
    added = {token["content"]: token["id"] for token in backend["added_tokens"]}
    return featurizer_class(backend["model"]["vocab"] | added, settings)


def open_graph_model(folder: Path) -> GraphModel | None:
    """None if the folder has no graph for its config and for the shapes of its weights."""
    config = read_config(folder)
    check_format_version(config.get("format_version", FORMAT_VERSION))
    if not all((folder / name).is_file() for name in (GRAPH_FILE, WEIGHTS_FILE)):
        return None
    graph, tensors = (folder / GRAPH_FILE).read_bytes(), read_tensors(folder)
    weights = network_weights(tensors)
    # The fingerprint is the file's last field, so a file that was cut short has none.
    if not graph.endswith(fingerprint(config, weights).encode()):
        return None
    model_class = GraphTagger if config["model_type"] in FEATURIZER_OF_TAGGER else GraphModel
    return model_class(config, tensors, Graph(graph, weights))
