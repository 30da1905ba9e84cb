"""Rewrites that make a network quicker and leave its results all but the same."""

import math
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
import onnxruntime
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from gaze_reader.networks.session import open_session

ONNXRUNTIME_DOMAIN = "com.microsoft"
DEAD_WEIGHT = 1e-12
# Convolutions run on blocks of up to this many channels, and slowly on a broken block.
CHANNEL_BLOCK = 16


def streamlined(source: Path, gelu: Literal["Gelu", "FastGelu"]) -> onnx.ModelProto:
    """FastGelu is within 0.0005 of Gelu and a third cheaper, unless it is between convolutions."""
    model = _folded(source)
    _fuse_gelus(_Graph(model.graph), gelu)
    _drop_dead_units(_Graph(model.graph), gelu)
    # The shapes noted for inner values no longer hold.
    del model.graph.value_info[:]
    return model


def _folded(source: Path) -> onnx.ModelProto:
    """The same network, with constants and biases folded into its convolutions."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = path = str(Path(folder, "folded.onnx"))
        open_session(source, options)
        return onnx.load(path)


class _Graph:
    def __init__(self, graph: Any) -> None:
        self.nodes = graph.node
        self.tensors = {tensor.name: tensor for tensor in graph.initializer}
        self._readers = {name: node for node in graph.node for name in node.input}
        self._uses = Counter(name for node in graph.node for name in node.input)
        self._uses.update(output.name for output in graph.output)

    def chains(self, *kinds: str) -> list[list[Any]]:
        """Runs of nodes of these kinds, in which each result goes to the next node alone."""
        found = [[node] for node in self.nodes if node.op_type == kinds[0]]
        for kind in kinds[1:]:
            found = [
                [*chain, following]
                for chain in found
                if self.is_used_once(result := chain[-1].output[0])
                and (following := self._readers.get(result))
                and following.op_type == kind
            ]
        return found

    def is_used_once(self, name: str) -> bool:
        return self._uses[name] == 1

    def has_scalar(self, node: Any, value: float) -> bool:
        constants = (to_array(self.tensors[name]) for name in node.input if name in self.tensors)
        return any(constant.size == 1 and np.allclose(constant, value) for constant in constants)


def _fuse_gelus(graph: _Graph, gelu: str) -> None:
    """One node for each x (1 + erf(x / √2)) / 2."""
    for *steps, last in graph.chains("Div", "Erf", "Add", "Mul", "Mul"):
        divide, _, add, multiply = steps
        constants = map(graph.has_scalar, (divide, add, last), (math.sqrt(2), 1, 0.5))
        if all(constants) and (source := divide.input[0]) in multiply.input:
            last.CopyFrom(make_node(gelu, [source], last.output, domain=ONNXRUNTIME_DOMAIN))
            for step in steps:
                graph.nodes.remove(step)


def _drop_dead_units(graph: _Graph, gelu: str) -> None:
    """Training left some hidden units with no say in the result."""
    for widen, _, narrow in graph.chains("Conv", gelu, "Conv"):
        names = [narrow.input[1], *widen.input[1:]]
        groups = [a.i for node in (widen, narrow) for a in node.attribute if a.name == "group"]
        own = all(name in graph.tensors and graph.is_used_once(name) for name in names)
        if not own or max(groups, default=1) > 1:
            continue
        say = np.abs(to_array(graph.tensors[names[0]])).max(axis=(0, 2, 3))
        count = CHANNEL_BLOCK * math.ceil(max((say > DEAD_WEIGHT).sum(), 1) / CHANNEL_BLOCK)
        kept = np.sort(np.argsort(-say)[:count])
        for name, axis in zip(names, (1, 0, 0), strict=False):
            weights = np.take(to_array(graph.tensors[name]), kept, axis)
            graph.tensors[name].CopyFrom(from_array(weights * (abs(weights) > DEAD_WEIGHT), name))
