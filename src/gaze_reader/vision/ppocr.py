"""The PP-OCR recogniser, made to accept low strips and to score Latin letters alone."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.storage import atomic_write, cache_path
from gaze_reader.vision.networks import Network, model_file
from gaze_reader.vision.pixels import letter_count, resized, stretched
from gaze_reader.vision.recognition import FOREIGN, RESERVED, Acuity, is_latin_print

COLUMN_PIXELS = 8
# A Latin class with a logit above this leaves no room for a letter of another script.
SURE_LOGIT = 15.0


class PpocrRecogniser:
    def __init__(self, models: str = "") -> None:
        body, head = _split_model(model_file("rec", models))
        self._features = Network(body)
        with np.load(head) as layer:
            self.alphabet = RESERVED + str(layer["letters"])
            self._latin, self._foreign = layer["latin"], layer["foreign"]

    def columns(self, strip: Image, acuity: Acuity) -> Floats:
        width = max(round(letter_count(strip) * acuity.letter_width / COLUMN_PIXELS), 3)
        features = self._features(stretched(resized(strip, width * COLUMN_PIXELS, acuity.height)))
        logits = features @ self._latin[:-1] + self._latin[-1]
        unsure = logits.max(axis=1) < SURE_LOGIT
        logits = np.insert(logits, FOREIGN, -np.inf, axis=1)
        if unsure.any():
            foreign = features[unsure] @ self._foreign[:-1] + self._foreign[-1]
            logits[unsure, FOREIGN] = foreign.max(axis=1)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)


def _split_model(source: Path) -> tuple[Path, Path]:
    """The cached network without its output layer, and that layer's weights by script."""
    status = source.stat()
    identity = f"1 {source.resolve()} {status.st_size} {status.st_mtime_ns}"
    name = f"recogniser-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    body, head = cache_path(f"{name}.onnx"), cache_path(f"{name}.npz")
    if not (body.exists() and head.exists()):
        _write_parts(source, body, head)
    return body, head


def _write_parts(source: Path, body: Path, head: Path) -> None:
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load(source)
        characters = {item.key: item.value for item in model.metadata_props}["character"]
        graph = model.graph
        tensors = {tensor.name: tensor for tensor in graph.initializer} | {
            node.output[0]: node.attribute[0].t for node in graph.node if node.op_type == "Constant"
        }
        nodes = list(graph.node)
        last = max(index for index, node in enumerate(nodes) if node.op_type == "MatMul")
        add = next(node for node in nodes[last:] if node.op_type == "Add")
        weights, bias = (tensors[node.input[1]] for node in (nodes[last], add))
    except (DecodeError, KeyError, ValueError, StopIteration) as error:
        raise GazeReaderError(
            f"{source} is not a PP-OCR recogniser that lists its characters ({error!r})"
        ) from error
    layer = np.vstack([onnx.numpy_helper.to_array(weights), onnx.numpy_helper.to_array(bias)])

    features = onnx.helper.make_tensor_value_info(nodes[last].input[0], weights.data_type, None)
    del graph.node[last:], graph.output[:], graph.value_info[:]
    graph.output.append(features)
    if weights in graph.initializer:
        graph.initializer.remove(weights)
    _accept_any_height(graph)

    # The model's classes are the blank, its characters and the space.
    classes = dict(enumerate(characters.splitlines(), start=1))
    latin = {i: text for i, text in classes.items() if len(text) == 1 and is_latin_print(text)}
    with atomic_write(body) as file:
        file.write(model.SerializeToString())
    with atomic_write(head) as file:
        np.savez(
            file,
            letters="".join(latin.values()),
            latin=layer[:, [0, -1, *latin]],
            foreign=layer[:, [index for index in classes if index not in latin]],
        )


def _accept_any_height(graph: Any) -> None:
    """Average all rows before the pooling that expects exactly three of them."""
    import onnx

    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    index, pool = [item for item in enumerate(graph.node) if item[1].op_type == "AveragePool"][-1]
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = 1
    rows = onnx.helper.make_node("ReduceMean", [pool.input[0]], ["row_mean"], axes=[2])
    pool.input[0] = "row_mean"
    graph.node.insert(index, rows)
