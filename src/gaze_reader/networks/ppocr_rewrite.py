"""Rewrite the PP-OCR networks for speed. The recogniser takes low strips, and has few classes."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.script import is_latin_print
from gaze_reader.networks.quantization import quantized
from gaze_reader.networks.streamlining import streamlined

FIRST_EAST_ASIAN = "\u2e80"


def quick_detector(source: Path) -> onnx.ModelProto:
    return streamlined(source, "Gelu")


def latin_recogniser(source: Path) -> onnx.ModelProto:
    """Its outputs are logits: the blank, the space, its `letters`, then other alphabets' letters.

    East Asian characters, which are nine tenths of the output layer, are left out.
    """
    model = streamlined(source, "FastGelu")
    try:
        characters = {item.key: item.value for item in model.metadata_props}["character"]
        # The model's classes are the blank, its characters and the space.
        classes = dict(enumerate(characters.splitlines(), start=1))
        latin = {i: text for i, text in classes.items() if len(text) == 1 and is_latin_print(text)}
        others = [i for i, text in classes.items() if i not in latin and text < FIRST_EAST_ASIAN]
        _keep_classes(model.graph, [0, -1, *latin, *others])
        _accept_any_height(model.graph)
    except (LookupError, ValueError, StopIteration) as error:
        raise GazeReaderError(
            f"{source} is not a PP-OCR recogniser that lists its characters ({error!r})"
        ) from error
    onnx.helper.set_model_props(model, {"letters": "".join(latin.values())})
    return quantized(model)


REWRITES = {"det": quick_detector, "rec": latin_recogniser}


def _keep_classes(graph: Any, kept: list[int]) -> None:
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    nodes = list(graph.node)
    product = max(index for index, node in enumerate(nodes) if node.op_type == "MatMul")
    total = next(index for index in range(product, len(nodes)) if nodes[index].op_type == "Add")
    for node in (nodes[product], nodes[total]):
        tensor = tensors[node.input[1]]
        tensor.CopyFrom(from_array(np.take(to_array(tensor), kept, axis=-1), tensor.name))
    logits = nodes[total].output[0]
    del graph.node[total + 1 :], graph.output[:]
    graph.output.append(onnx.helper.make_tensor_value_info(logits, onnx.TensorProto.FLOAT, None))


def _accept_any_height(graph: Any) -> None:
    """Average all rows before the pooling that expects exactly three of them."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    index, pool = [item for item in enumerate(graph.node) if item[1].op_type == "AveragePool"][-1]
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = 1
    rows = onnx.helper.make_node("ReduceMean", [pool.input[0]], ["row_mean"], axes=[2])
    pool.input[0] = "row_mean"
    graph.node.insert(index, rows)
