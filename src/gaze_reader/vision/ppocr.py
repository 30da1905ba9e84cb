"""The PP-OCR recogniser: in integers for a rough look, and in floats for a careful one."""

import hashlib
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.storage import atomic_write, cache_path
from gaze_reader.vision.networks import Network, model_file
from gaze_reader.vision.pixels import letter_count, resized, stretched
from gaze_reader.vision.recognition import FOREIGN, RESERVED, Acuity

COLUMN_PIXELS = 8
# On an East Asian character, every class that the network has kept scores below this.
UNKNOWN_LOGIT = 1.5
REWRITE_VERSION = 2


class PpocrRecogniser:
    def __init__(self, models: str = "") -> None:
        self._careful, self._rough = map(Network, _rewritten(model_file("rec", models)))
        self.alphabet = RESERVED + self._rough.metadata["letters"]

    def columns(self, strip: Image, acuity: Acuity) -> Floats:
        letters = letter_count(strip) + acuity.spare_letters
        width = max(round(letters * acuity.letter_width / COLUMN_PIXELS), 3)
        network = self._rough if acuity.rough else self._careful
        logits = network(stretched(resized(strip, width * COLUMN_PIXELS, acuity.height)))
        own, others = np.hsplit(logits, [len(self.alphabet) - 1])
        logits = np.insert(own, FOREIGN, others.max(axis=1, initial=UNKNOWN_LOGIT), axis=1)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)


def _rewritten(source: Path) -> list[Path]:
    """The cached float and integer networks, made on first use."""
    status = source.stat()
    identity = f"{REWRITE_VERSION} {source.resolve()} {status.st_size} {status.st_mtime_ns}"
    name = f"recogniser-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    paths = [cache_path(f"{name}-{numbers}.onnx") for numbers in ("float", "int8")]
    if not all(path.exists() for path in paths):
        from gaze_reader.vision.ppocr_rewrite import latin_recogniser
        from gaze_reader.vision.quantization import quantized

        model = latin_recogniser(source)
        for path, variant in zip(paths, (model, quantized(model)), strict=True):
            with atomic_write(path) as file:
                file.write(variant.SerializeToString())
    return paths
