"""The PP-OCR networks: where their files are, and how they are run."""

import hashlib
import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from gaze_reader.arrays import Floats, Image
from gaze_reader.cache import cached_file
from gaze_reader.errors import GazeReaderError

# The detector takes sides that are multiples of this.
STRIDE = 32
REWRITE_VERSION = 3
# rapidocr downloads other models into the same folder when another program asks for them.
SHIPPED_MODELS = {"det": "PP-OCRv6_det_small.onnx", "rec": "PP-OCRv6_rec_small.onnx"}


def model_file(role: str, folder: str = "") -> Path:
    """The `det` or `rec` model in `folder`, or else the one that rapidocr ships."""
    if folder:
        models = Path(folder).expanduser()
        found = list(models.glob(f"*{role}*.onnx"))
        if len(found) != 1:
            raise GazeReaderError(
                f"{models} must hold one model named *{role}*.onnx; it holds {len(found)}"
            )
        return found[0]
    package, name = find_spec("rapidocr"), SHIPPED_MODELS[role]
    if (
        package
        and package.origin
        and (path := Path(package.origin).parent / "models" / name).is_file()
    ):
        return path
    raise GazeReaderError(
        f'the OCR model {name} is missing: run `pip install "rapidocr==3.10.*"`, or set ocr_models'
    )


def prepared_file(role: str, folder: str = "") -> Path:
    """`model_file`, rewritten for speed on first use and cached."""
    source = model_file(role, folder)
    status = source.stat()
    identity = f"{REWRITE_VERSION} {source.resolve()} {status.st_size} {status.st_mtime_ns}"

    def rewritten() -> bytes:
        from gaze_reader.networks.ppocr_rewrite import REWRITES

        return REWRITES[role](source).SerializeToString()

    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]
    return cached_file(f"{role}-{digest}.onnx", rewritten)


def open_session(path: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    # For a program that loaded onnxruntime before this package could turn its telemetry off.
    onnxruntime.disable_telemetry_events()
    options.log_severity_level = 3
    try:
        # onnxruntime refuses a name that is not UTF-8, but keeps a copy of a model given as bytes.
        model = str(path) if str(path).isprintable() else path.read_bytes()
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise GazeReaderError(f"{path} is not a usable ONNX model: {error}") from error


class Network:
    """An ONNX model with one image in and one array out, run on the calling thread alone."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Input sizes keep changing, so an arena would only hold on to the largest.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = open_session(path, options)
        self._input = self._session.get_inputs()[0].name
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, image: Image) -> Floats:
        planes = image.transpose(2, 0, 1) if image.ndim == 3 else image
        batch = np.empty((1, 3, *image.shape[:2]), np.float32)
        batch[0] = planes
        batch /= 127.5
        batch -= 1
        return self._session.run(None, {self._input: batch})[0][0]
