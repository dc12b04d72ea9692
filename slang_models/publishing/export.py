"""Exports a checkpoint's network to ONNX, by tracing its torch modules."""

import warnings
from io import BytesIO
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from transformers import AutoModel

from ..checkpoints import WEIGHTS_FILE, refuse_damaged_files
from ..inference.graph import GRAPH_FILE, fingerprint, location_of, network_weights
from ..inference.graph_models import is_ours, read_config, read_tensors
from ..inference.pretrained import load_model
from ..modeling.base import TextPreTrainedModel
from ..modeling.text.encoded_texts import Arrays

# Their content doesn't matter, but no size may be 1, which a trace could take for a broadcast.
_EXAMPLES = ["one two three four five", "six seven"]
_OPSET = 18


class _Network(nn.Module):
    def __init__(self, model: TextPreTrainedModel, input_names: list[str]) -> None:
        super().__init__()
        self.model, self.input_names = model, input_names

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.model.run_network(dict(zip(self.input_names, inputs, strict=True)))[0]


def has_network_to_export(folder: Path) -> bool:
    return is_ours(folder) and (folder / WEIGHTS_FILE).is_file()


def export_graph(folder: Path) -> Path:
    """Write the folder's graph, and give its path."""
    refuse_damaged_files(folder)
    if not has_network_to_export(folder):
        raise ValueError(f"{folder} has no graph to export. Only our own taggers and classifiers have one.")
    graph = _trace(load_model(AutoModel, str(folder), dtype="float32"))
    weights = network_weights(read_tensors(folder))
    _make_constant(graph, weights)
    onnx.helper.set_model_props(graph, {"fingerprint": fingerprint(read_config(folder), weights)})
    unfinished = folder / f"{GRAPH_FILE}.partial"
    unfinished.write_bytes(graph.SerializeToString())
    return unfinished.replace(folder / GRAPH_FILE)


def _trace(model: TextPreTrainedModel) -> onnx.ModelProto:
    """A graph that takes its weights as inputs, so that nothing in it depends on their values."""
    (inputs,) = model.network_inputs(model.windows(model.featurizer_class().encode_texts(_EXAMPLES)))
    with warnings.catch_warnings():
        # They say that the newer exporter is now the default, and that an LSTM's batch size might be fixed. It isn't.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Network(model, list(inputs)).eval(),
            tuple(values.clone() for values in inputs.values()),
            file := BytesIO(),  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["scores"],
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in range(own.dim())} for name, own in inputs.items()},
            opset_version=_OPSET,
            dynamo=False,
            export_params=False,
            do_constant_folding=False,
            # Otherwise weights that happen to be equal now would become one.
            keep_initializers_as_inputs=True,
        )
    return onnx.load_from_string(file.getvalue())


def _make_constant(graph: onnx.ModelProto, weights: Arrays) -> None:
    """Turn the inputs that are weights into constants, which `Graph` supplies."""
    for own in [own for own in graph.graph.input if own.name in weights]:
        constant = graph.graph.initializer.add(name=own.name, dims=weights[own.name].shape)
        constant.data_type, constant.data_location = onnx.TensorProto.FLOAT, onnx.TensorProto.EXTERNAL
        constant.external_data.add(key="location", value=location_of(own.name))
        graph.graph.input.remove(own)
    # The trace notes the sizes of its example, which ONNX Runtime would hold later batches to.
    graph.graph.output[0].type.tensor_type.ClearField("shape")
