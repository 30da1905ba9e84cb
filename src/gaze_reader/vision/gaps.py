"""Where the ink is along a strip. The recogniser places letters only to within a cell."""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.vision.pixels import dark_on_light, percentiles

INK_LEVEL = 0.4


class InkProfile:
    """Positions run from `start` at the strip's left edge to `end` at its right."""

    def __init__(self, strip: Image, start: float, end: float) -> None:
        rows, width = strip.shape[:2]
        pixels = cv2.GaussianBlur(dark_on_light(strip).astype(np.float32), (0, 0), rows / 40)
        darkest = pixels[rows // 6 : -rows // 6].min(axis=0)[None]
        depth = cv2.dilate(darkest, np.ones((1, 3 * rows), np.uint8))[0] - darkest[0]
        self._level = depth / max(*percentiles(depth, 80), 1)
        self._step = (end - start) / width
        self._positions = start + (np.arange(width) + 0.5) * self._step
        turns = np.flatnonzero(np.diff(np.r_[True, self._level > INK_LEVEL, True]))
        self._gap_starts, self._gap_ends = start + self._step * turns.reshape(-1, 2).T

    def _within(self, start: float, end: float) -> slice:
        first, last = np.searchsorted(self._positions, [start, end])
        first = min(first, len(self._positions) - 1)
        return slice(first, max(last, first + 1))

    def gap(self, start: float, end: float) -> tuple[float, float]:
        """The middle and the width of the widest gap between the letters at two positions."""
        overlap = np.minimum(self._gap_ends, end) - np.maximum(self._gap_starts, start)
        if overlap.max(initial=0) <= 0:
            part = self._within(start, end)
            return float(self._positions[part][np.argmin(self._level[part])]), 0.0
        widest = np.argmax(overlap)
        left, right = self._gap_starts[widest], self._gap_ends[widest]
        return float(np.clip((left + right) / 2, start, end)), float(overlap[widest])

    def extent(self, start: float, end: float, cells: Floats) -> tuple[float, float]:
        """The first and last ink between two positions, which surround `cells`."""
        part = self._within(start, end)
        inked = np.r_[self._positions[part][self._level[part] > INK_LEVEL], cells]
        return float(inked.min() - self._step), float(inked.max() + self._step)
