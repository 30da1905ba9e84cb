"""A peripheral look along a line, cut into stretches at the spaces that it is sure of."""

from dataclasses import dataclass

import cv2
import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.vision import ctc
from gaze_reader.vision.lines import TextLine
from gaze_reader.vision.recognition import SPACE, Recogniser
from gaze_reader.vision.strips import Located, cut_strip, stroke_energy

SURE_SPACE = 0.8


@dataclass(frozen=True, eq=False)
class Stretch:
    """Print between two spaces: most often one word. Positions are arc lengths on its line."""

    start: float
    end: float
    ink: tuple[float, float]
    cells: Floats
    columns: Floats
    column_centres: Floats


def glance(
    view: Located, line: TextLine, start: float, end: float, recogniser: Recogniser
) -> list[Stretch]:
    strip = cut_strip(view, line, start, end)
    columns = recogniser.columns(strip, peripheral=True)
    classes, centres = ctc.best_path(columns)
    letters = centres[classes != SPACE]
    column_length = (end - start) / len(columns)
    ink = _InkProfile(stroke_energy(strip), start, end)
    column_centres = start + (np.arange(len(columns)) + 0.5) * column_length
    if not len(letters):
        return [
            Stretch(start, end, (start, end), np.r_[(start + end) / 2], columns, column_centres)
        ]

    log_no_space = np.r_[0, np.cumsum(np.log(np.maximum(1 - columns[:, SPACE], 1e-9)))]
    no_space = np.exp(np.diff(log_no_space[letters.astype(int)]))
    words = np.split(letters, np.flatnonzero(no_space < 1 - SURE_SPACE) + 1)
    cells = [start + word * column_length for word in words]
    gaps = [ink.gap(word[-1], after[0]) for word, after in zip(cells, cells[1:], strict=False)]
    edges = [start, *gaps, end]
    splits = [(word[-1] + after[0]) / 2 for word, after in zip(words, words[1:], strict=False)]
    kept = np.split(np.arange(len(columns)), np.ceil(np.array(splits) - 0.5).astype(int))
    return [
        Stretch(left, right, ink.extent(left, right, word), word, columns[own], column_centres[own])
        for left, right, word, own in zip(edges, edges[1:], cells, kept, strict=False)
    ]


class _InkProfile:
    """Stroke energy along a strip. The recogniser places letters only to within a cell."""

    def __init__(self, energy: Floats, start: float, end: float) -> None:
        rows, width = energy.shape
        self._positions = start + (np.arange(width) + 0.5) * (end - start) / width
        self._energy = energy[rows // 6 : -rows // 6].mean(axis=0)
        self._smooth = cv2.GaussianBlur(self._energy[None], (0, 0), rows / 10)[0]

    def _within(self, start: float, end: float) -> slice:
        first, last = np.searchsorted(self._positions, [start, end])
        first = min(first, len(self._positions) - 1)
        return slice(first, max(last, first + 1))

    def gap(self, start: float, end: float) -> float:
        """The emptiest place between two letters."""
        part = self._within(start, end)
        return float(self._positions[part][np.argmin(self._smooth[part])])

    def extent(self, start: float, end: float, cells: Floats) -> tuple[float, float]:
        part = self._within(start, end)
        energy = self._energy[part] - self._energy[part].min()
        inked = self._positions[part][energy >= 0.15 * energy.max()]
        return float(min(inked[0], cells[0])), float(max(inked[-1], cells[-1]))
