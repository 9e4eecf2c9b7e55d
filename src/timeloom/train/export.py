"""Writes a network as int8 ONNX, and reads such a model back to train it further."""

import logging
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from timeloom.model.directory import TOKENIZER
from timeloom.train.learner import Learner
from timeloom.train.modules import Network

_OPSET = 20
# What export and quantisation add to the name of a weight.
_DECORATIONS = r"^network\.|_Transposed"


class _Part(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network


class _Lower(_Part):
    def forward(self, pieces: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        encoder = self.network.encoder
        states = encoder.embed(pieces, shapes, torch.ones_like(pieces).cumsum(0) - 1)
        states = encoder.run(states, self.network.lower)
        return states, self.network.time_head(states)


class _Upper(_Part):
    def forward(self, states: Tensor, firsts: Tensor, sentences: Tensor) -> tuple[Tensor, ...]:
        words = self.network.encoder.run(states, self.network.upper)[firsts]
        arcs, names = self.network.syntax_head(words, sentences)
        return words, self.network.word_head(words), arcs.argmax(dim=-1), names.argmax(dim=-1)


class _Pairs(_Part):
    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        scores: Tensor = self.network.pair_head(vectors, pairs, features)
        return scores


def export(learner: Learner, folder: Path) -> None:
    """Writes the three graphs and the tokenizer."""
    network = learner.network.cpu().float().eval()
    ids, states = torch.zeros(7, dtype=torch.int64), torch.zeros(7, network.encoder.size)
    write_graph(
        _Lower(network),
        folder / "lower.onnx",
        {"pieces": (ids, (0,)), "shapes": (ids, (0,))},
        ["states", "time_scores"],
    )
    write_graph(
        _Upper(network),
        folder / "upper.onnx",
        {"states": (states, (0,)), "firsts": (ids[:5], (0,)), "sentences": (ids[:5], (0,))},
        ["vectors", "scores", "heads", "dependencies"],
    )
    pairs, features = ids[:6].reshape(3, 2), torch.zeros(2, 3, 5, dtype=torch.int64)
    write_graph(
        _Pairs(network),
        folder / "pairs.onnx",
        {"vectors": (states, (0,)), "pairs": (pairs, (0,)), "features": (features, (1,))},
        ["scores"],
    )
    # The pair head is small, and in full precision a pair's scores don't depend on its batch.
    for name in ("lower.onnx", "upper.onnx"):
        quantize_graph(folder / name)
    learner.tokenizer.no_truncation()
    learner.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def restore(learner: Learner, folder: Path) -> None:
    """Gives the learner an exported model's weights. Frozen ones are still the base model's."""
    arrays = {
        re.sub(_DECORATIONS, "", tensor.name): onnx.numpy_helper.to_array(tensor)
        for path in folder.glob("*.onnx")
        for tensor in onnx.load(path).graph.initializer
    }
    modules = dict(learner.network.named_modules())
    for name, parameter in learner.learned().items():
        if name in arrays:
            values = arrays[name]
        else:
            steps = arrays[f"{name}_quantized"].astype(np.float32) - arrays[f"{name}_zero_point"]
            values = steps * arrays[f"{name}_scale"]
            if isinstance(modules[name.rpartition(".")[0]], nn.Linear):
                values = values.T
        parameter.copy_(torch.tensor(values))


def write_graph(
    part: nn.Module,
    path: Path,
    inputs: Mapping[str, tuple[Tensor, tuple[int, ...]]],
    outputs: list[str],
) -> None:
    """Each input comes with the axes along which its size varies."""
    axes = {
        name: {axis: f"{name}_{axis}" for axis in dynamic} for name, (_, dynamic) in inputs.items()
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            part.eval(),
            tuple(example for example, _ in inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes | {name: {0: f"{name}_rows"} for name in outputs},
            opset_version=_OPSET,
            dynamo=False,
            # Folding would rename the weights, which `restore` finds by name.
            do_constant_folding=False,
        )


def quantize_graph(path: Path) -> None:
    graph = onnx.load(path).graph
    small_tables = [
        node.name
        for node in graph.node
        if node.op_type == "Gather" and "word_embeddings" not in node.input[0]
    ]
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(
            path,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=small_tables,
            weight_type=QuantType.QInt8,
            per_channel=True,
            # Without VNNI, x86 processors overflow on full 8-bit weights.
            reduce_range=True,
        )
    finally:
        logging.disable(logging.NOTSET)
