"""Writes the chronology heads as ONNX with 8-bit weights, and reads them back."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from timeloom.model import chronology_features as features
from timeloom.train.chronology.modules import SIZE, ChronologyHeads
from timeloom.train.export import write_graph

GRAPH_FILES = ("words.onnx", "mentions.onnx")
_MIN_COMPRESSED_SIZE = 2000


class _Unbatched(nn.Module):
    """Runs one part of the heads on a single sequence."""

    def __init__(self, heads: ChronologyHeads, part: str) -> None:
        super().__init__()
        self.chronology, self._part = heads, part

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = getattr(self.chronology, self._part)(*(tensor[None] for tensor in inputs))
        return (outputs[0],) if self._part == "words" else tuple(out[0] for out in outputs[:3])


def export_heads(heads: ChronologyHeads, directory: Path) -> None:
    def make_input(sizes: tuple[int, ...], *shape: int) -> tuple[Tensor, tuple[int, ...]]:
        return torch.zeros(*shape, len(sizes), dtype=torch.int64), tuple(range(len(shape)))

    word_inputs = {
        "layers": (torch.zeros(7, heads.words.projection.in_features), (0,)),
        "features": make_input(features.WORD_FEATURE_SIZES, 7),
    }
    mention_inputs = {
        "vectors": (torch.zeros(7, SIZE), (0,)),
        "features": make_input(features.MENTION_FEATURE_SIZES, 7),
        "targets": (torch.arange(5), (0,)),
        "target_features": make_input(features.TARGET_FEATURE_SIZES, 7, 5),
        "neighbour_features": make_input(features.NEIGHBOUR_FEATURE_SIZES, 7, 7),
    }
    outputs = ["mention_scores", "target_scores", "antecedent_scores"]
    words, mentions = (directory / name for name in GRAPH_FILES)
    write_graph(_Unbatched(heads, "words"), words, word_inputs, ["states"])
    write_graph(_Unbatched(heads, "mentions"), mentions, mention_inputs, outputs)
    for path in (words, mentions):
        _compress_weights(path)


def restore_heads(heads: ChronologyHeads, directory: Path) -> None:
    """Gives `heads` the weights of an exported model."""
    arrays = {
        tensor.name.removeprefix("chronology."): numpy_helper.to_array(tensor)
        for name in GRAPH_FILES
        for tensor in onnx.load(directory / name).graph.initializer
    }
    for name, parameter in heads.state_dict().items():
        values = arrays[name] if name in arrays else arrays[f"{name}_int8"] * arrays[f"{name}_step"]
        parameter.copy_(torch.tensor(values))


def _compress_weights(path: Path) -> None:
    """Stores matrices in 8 bits. ONNX Runtime expands them once, when it loads the graph."""
    model = onnx.load(path)
    graph = model.graph
    for tensor in list(graph.initializer):
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.ndim != 2 or values.size < _MIN_COMPRESSED_SIZE:
            continue
        step = np.abs(values).max(axis=1, keepdims=True) / np.float32(127) + np.float32(1e-12)
        integers = np.rint(values / step).astype(np.int8)
        graph.initializer.remove(tensor)
        graph.initializer.append(numpy_helper.from_array(integers, f"{name}_int8"))
        graph.initializer.append(numpy_helper.from_array(step, f"{name}_step"))
        graph.node.insert(0, helper.make_node("Mul", [f"{name}_float", f"{name}_step"], [name]))
        cast = helper.make_node("Cast", [f"{name}_int8"], [f"{name}_float"], to=tensor.data_type)
        graph.node.insert(0, cast)
    for node in graph.node:
        node.ClearField("name")
    onnx.save(model, path)
