"""The interface of OCR engines: a strip of text in, letter probabilities for its columns out."""

from dataclasses import dataclass
from typing import Protocol

from gaze_reader.arrays import Floats, Image

# Every alphabet starts with these: no letter here, a space, and a letter of another script.
BLANK, SPACE, FOREIGN = 0, 1, 2
RESERVED = "\0 \ufffd"


@dataclass(frozen=True)
class Acuity:
    """What a look spends: rows in all, and pixel columns for each letter and each spare one."""

    height: int
    letter_width: float
    spare_letters: int = 0


class Recogniser(Protocol):
    @property
    def alphabet(self) -> str:
        """The character of each class, starting with `RESERVED`."""

    def columns(self, strip: Image, acuity: Acuity) -> Floats:
        """CTC probabilities, (columns, classes), for columns that share the width equally.

        The strip holds one upright line at any size. An engine whose cost does not depend on
        its pixels may ignore `acuity`.
        """


def open_recogniser(engine: str, language: str = "en", models: str = "") -> Recogniser:
    if engine == "tesseract":
        from gaze_reader.ocr.tesseract import TesseractRecogniser

        return TesseractRecogniser(language)
    from gaze_reader.ocr.ppocr import PpocrRecogniser

    return PpocrRecogniser(models)
