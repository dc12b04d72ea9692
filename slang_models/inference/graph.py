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
# The graph's name for the buffer that has all the weights, as float32, in the order of their names.
WEIGHTS = "weights"
# Raise it when a network's inputs or arithmetic change. Older graphs are then passed over.
_GRAPH_VERSION = 1
# Settings that don't shape the network. A change to any other retires the graph.
_OUTSIDE_THE_GRAPH = {
    *("threshold", "window_size", "window_margin", "max_phrase_length", "table_sizes", "id2label", "label2id"),
    *("architectures", "auto_map", "dtype", "problem_type", "transformers_version", "use_cache"),
}


def network_weights(tensors: Arrays) -> Arrays:
    """The tensors of a checkpoint that are not tables, in the order of the buffer."""
    return {name: tensors[name] for name in sorted(tensors) if tensors[name].dtype.kind == "f"}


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
        buffer = np.concatenate([weight.ravel() for weight in weights.values()], dtype=np.float32)
        options.add_external_initializers_from_files_in_memory([WEIGHTS], [buffer], [buffer.nbytes])
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.input_names = [own.name for own in self.session.get_inputs()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.graph, self.weights)

    def __call__(self, inputs: Arrays) -> Floats:
        return self.session.run(None, {name: inputs[name] for name in self.input_names})[0]
