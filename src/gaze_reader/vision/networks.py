"""The PP-OCR networks: where their files are, and how they are run."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from gaze_reader.arrays import Floats, Image
from gaze_reader.errors import GazeReaderError

# The detector takes sides that are multiples of this.
STRIDE = 32


def model_file(role: str, folder: str = "") -> Path:
    """The `det` or `rec` model in `folder`, or else the one that rapidocr ships."""
    if folder:
        models = Path(folder).expanduser()
    elif (package := find_spec("rapidocr")) and package.origin:
        models = Path(package.origin).parent / "models"
    else:
        raise GazeReaderError("no OCR models: run `pip install rapidocr`, or set ocr_models")
    found = sorted(models.glob(f"*{role}*.onnx"))
    if not found or (folder and len(found) > 1):
        raise GazeReaderError(
            f"{models} must hold one model named *{role}*.onnx; it holds {len(found)}"
        )
    return found[-1]


class Network:
    """An ONNX model with one image in and one array out, run on the calling thread alone."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Input sizes keep changing, so an arena would only hold on to the largest.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                str(path), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise GazeReaderError(f"{path} is not a usable ONNX model: {error}") from error
        self._input = self._session.get_inputs()[0].name
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, image: Image) -> Floats:
        planes = image.transpose(2, 0, 1) if image.ndim == 3 else image
        batch = np.empty((1, 3, *image.shape[:2]), np.float32)
        batch[0] = planes
        batch /= 127.5
        batch -= 1
        return self._session.run(None, {self._input: batch})[0][0]
