"""Tesseract, through pytesseract, with its letters laid out as CTC columns."""

import logging
import os
from collections.abc import Iterator
from xml.etree import ElementTree

import langcodes
import numpy as np
import pytesseract

from gaze_reader.arrays import Floats, Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.script import is_latin_print
from gaze_reader.ocr.recognition import BLANK, FOREIGN, RESERVED, SPACE, Acuity
from gaze_reader.pixels import dark_on_light, resized, stretched

HEIGHT, BORDER = 48, 16
COLUMN_PIXELS = 2
# One-line mode: the one-character mode may return two, and a whitelist may return none.
CONFIG = "--psm 7 -c hocr_char_boxes=1 -c lstm_choice_mode=2 -c tessedit_do_invert=0"

Letter = tuple[float, dict[str, float]]


class TesseractRecogniser:
    def __init__(self, language: str = "en") -> None:
        # Several Tesseracts that each start a thread a core stall one another.
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")
        try:
            installed = pytesseract.get_languages()
        except pytesseract.TesseractNotFoundError:
            raise GazeReaderError(
                "the tesseract program is not on PATH: install it (on Debian and Ubuntu, "
                "`apt install tesseract-ocr`), or use the default engine, ppocr"
            ) from None
        self._language = langcodes.Language.get(language).to_alpha3()
        if self._language not in installed:
            logging.getLogger(__name__).warning(
                "Tesseract has no data for %s, so it reads with English letters", self._language
            )
            self._language = "eng"
        self.alphabet = RESERVED + "".join(filter(is_latin_print, map(chr, range(0x2300))))
        self._classes = {letter: index for index, letter in enumerate(self.alphabet)}

    def columns(self, strip: Image, acuity: Acuity) -> Floats:
        width = max(round(strip.shape[1] * HEIGHT / strip.shape[0]), 2 * COLUMN_PIXELS)
        pixels = dark_on_light(stretched(resized(strip, width, HEIGHT)))
        paper = float(np.percentile(pixels, 75))
        padded = np.pad(pixels, BORDER, constant_values=paper)
        try:
            hocr = pytesseract.image_to_pdf_or_hocr(
                padded, self._language, CONFIG, extension="hocr"
            )
        except pytesseract.TesseractError as error:
            raise GazeReaderError(f"tesseract failed: {error.message}") from error
        return self._as_columns(list(_letters(hocr)), width // COLUMN_PIXELS)

    def _as_columns(self, letters: list[Letter], count: int) -> Floats:
        count = max(count, 2 * len(letters))
        columns = np.zeros((count, len(self.alphabet)), np.float32)
        columns[:, BLANK] = 1
        column = -2
        for index, (centre, choices) in enumerate(letters):
            # Letters keep their order, with a blank between them so that twins stay two.
            last_possible = count - 2 * (len(letters) - index)
            column = min(max(int((centre - BORDER) / COLUMN_PIXELS), column + 2), last_possible)
            for letter, probability in choices.items():
                columns[column, self._classes.get(letter, FOREIGN)] += probability
            columns[column, BLANK] = max(1 - sum(choices.values()), 0)
        return columns


def _letters(hocr: bytes) -> Iterator[Letter]:
    """The centre of each letter or space, and the probabilities of its readings."""
    previous_end = None
    for word in ElementTree.fromstring(hocr).iterfind(".//*[@class='ocrx_word']"):
        start, _, end, _ = _numbers(word, "bbox")
        if previous_end is not None:
            yield (previous_end + start) / 2, {RESERVED[SPACE]: 1.0}
        previous_end = end
        parts = list(word)
        for part, after in zip(parts, [*parts[1:], None], strict=False):
            if "x_bboxes" in part.get("title", "") and part.text:
                left, _, right, _ = _numbers(part, "x_bboxes")
                sure = _numbers(part, "x_conf")[0] / 100
                others = {choice.text or "" for choice in after} if after is not None else set()
                others -= {part.text, ""}
                rest = {other: (1 - sure) / len(others) for other in sorted(others)}
                yield (left + right) / 2, {part.text: sure, **rest}


def _numbers(element: ElementTree.Element, name: str) -> list[float]:
    properties = (entry.split() for entry in element.get("title", "").split(";"))
    return next([float(value) for value in entry[1:]] for entry in properties if entry[0] == name)
