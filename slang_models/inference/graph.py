"""A checkpoint's ONNX graph, and the session that runs it.

The graph holds no weights. They come from `model.safetensors` at each load, so they can't be stale. What is left to go
stale is the graph's structure, so it carries a fingerprint of the settings and shapes that it was made for.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..modeling.text.encoded_texts import Arrays, Floats

GRAPH_FILE = "network.onnx"
# Raise it when a network's inputs or arithmetic change. Older graphs are then passed over.
_GRAPH_VERSION = 1
# Settings that don't shape the network. A change to any other retires the graph.
_OUTSIDE_THE_GRAPH = {
    *("threshold", "window_size", "window_margin", "max_phrase_length", "table_sizes", "id2label", "label2id"),
    *("architectures", "auto_map", "dtype", "problem_type", "transformers_version", "use_cache", "glossary_weights"),
    *("output_hidden_states", "first_look"),
}


def network_weights(tensors: Arrays) -> Arrays:
    """The tensors of a checkpoint that are not tables, by their names in the graph."""
    return {f"model.{name}": tensor for name, tensor in tensors.items() if tensor.dtype.kind == "f"}


def location_of(weight: str) -> str:
    """Where a graph says that a weight's values are. No such file exists: the session is handed them."""
    return f"safetensors/{weight}/values"


def fingerprint(config: Mapping[str, Any], weights: Arrays) -> str:
    settings = {name: value for name, value in config.items() if name not in _OUTSIDE_THE_GRAPH}
    shapes = {name: weight.shape for name, weight in weights.items()}
    described = json.dumps([_GRAPH_VERSION, settings, len(config.get("id2label", ())), shapes], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()


class Graph:
    def __init__(self, graph: bytes, weights: Arrays) -> None:
        self.graph, self.weights = graph, weights
        # ONNX Runtime's own builds report their use to Microsoft, unless this is set before they start.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # A pool of threads would not survive a fork, and whole batches run side by side faster anyway.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Some weights, such as the CRF's, are not in the graph. The values must outlive the session.
        used = [name for name in weights if location_of(name).encode() in graph]
        self._values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name].astype(np.float32)) for name in used]
        options.add_external_initializers(used, self._values)
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.input_names = [own.name for own in self.session.get_inputs()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.graph, self.weights)

    def __call__(self, inputs: Arrays) -> Floats:
        return self.session.run(["scores"], {name: inputs[name] for name in self.input_names})[0]
