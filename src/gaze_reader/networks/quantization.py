"""Run a network's large pointwise convolutions in 8-bit integers, at half the cost."""

from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from gaze_reader.arrays import Floats, Ints
from gaze_reader.networks.streamlining import ONNXRUNTIME_DOMAIN

# Narrower layers spend more on converting their input than integers save.
LEAST_CHANNELS = 96


def quantized(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights are rounded here, and activations on each run, so no sample images are needed.

    The model must be `streamlined`, so that its convolutions hold their biases.
    """
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        weights = tensors.get(node.input[1]) if node.op_type == "Conv" else None
        if weights and _mixes_channels(node, weights):
            graph.initializer.remove(weights)
            nodes += _as_integer_product(node, to_array(weights)[:, :, 0, 0].T, graph)
        else:
            nodes.append(node)
    rewritten = onnx.helper.make_graph(
        nodes, graph.name, graph.input, graph.output, graph.initializer
    )
    graph.CopyFrom(rewritten)
    return model


def integer_weights(weights: Floats) -> tuple[Ints, Floats]:
    """An (inputs, outputs) matrix as int8, with a scale for each output.

    AVX2 adds each two neighbouring products in 16 bits, so the sum of such a pair of weights
    must fit in int8 too. That leaves nearly a bit more than halving the range of every weight.
    """
    pairs = np.add.reduceat(weights, np.arange(0, len(weights), 2))
    scales = np.abs(np.vstack([weights, pairs])).max(axis=0) / 127 + np.finfo(np.float32).tiny
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)


def _mixes_channels(convolution: Any, weights: Any) -> bool:
    """Whether it is a plain 1 by 1 convolution with a bias, and neither side of it is narrow."""
    settings = {item.name: onnx.helper.get_attribute_value(item) for item in convolution.attribute}
    narrow, wide = sorted(weights.dims[:2])
    return (
        len(convolution.input) == 3
        and list(weights.dims[2:]) == settings.get("strides", [1, 1]) == [1, 1]
        and settings.get("group", 1) == 1
        and not any(settings.get("pads", []))
        and narrow >= max(LEAST_CHANNELS, wide / 2)
    )


def _as_integer_product(convolution: Any, weights: Floats, graph: Any) -> list[Any]:
    (source, _, bias), result = convolution.input, convolution.output[0]
    rows, integers, scales, product = (f"{result}.{part}" for part in ("x", "w", "scale", "y"))
    graph.initializer.extend(map(from_array, integer_weights(weights), (integers, scales)))
    operands = [rows, integers, scales, "", bias]
    return [
        make_node("Transpose", [source], [rows], perm=[0, 2, 3, 1]),
        make_node("DynamicQuantizeMatMul", operands, [product], domain=ONNXRUNTIME_DOMAIN),
        make_node("Transpose", [product], [result], perm=[0, 3, 1, 2]),
    ]
