"""The PP-OCR recogniser, cut down to Latin letters and run in 8-bit integers."""

import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.networks.session import Network, prepared_file
from gaze_reader.ocr.recognition import FOREIGN, RESERVED, Acuity
from gaze_reader.pixels import letter_count, resized, stretched

COLUMN_PIXELS = 8
# On an East Asian character, every class that the network has kept scores below this.
UNKNOWN_LOGIT = 1.5


class PpocrRecogniser:
    def __init__(self, models: str = "") -> None:
        self._network = Network(prepared_file("rec", models))
        self.alphabet = RESERVED + self._network.metadata["letters"]

    def columns(self, strip: Image, acuity: Acuity) -> Floats:
        letters = letter_count(strip) + acuity.spare_letters
        width = max(round(letters * acuity.letter_width / COLUMN_PIXELS), 3)
        logits = self._network(stretched(resized(strip, width * COLUMN_PIXELS, acuity.height)))
        own, others = np.hsplit(logits, [len(self.alphabet) - 1])
        logits = np.insert(own, FOREIGN, others.max(axis=1, initial=UNKNOWN_LOGIT), axis=1)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)
