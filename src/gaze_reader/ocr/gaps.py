"""Where the ink is along a strip. The recogniser places letters only to within a cell."""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.pixels import dark_on_light, percentiles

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
        first, last = self._positions.searchsorted([start, end]).tolist()
        first = min(first, len(self._positions) - 1)
        return slice(first, max(last, first + 1))

    def gaps(self, cells: Floats) -> tuple[Floats, Floats]:
        """The middle and the width of the widest gap between each two neighbouring cells."""
        starts, ends = cells[:-1], cells[1:]
        overlap = np.minimum(self._gap_ends, ends[:, None])
        overlap -= np.maximum(self._gap_starts, starts[:, None])
        widths, middles = overlap.max(axis=1, initial=0), starts.copy()
        if widths.any():
            widest = overlap.argmax(axis=1)
            middles = ((self._gap_starts + self._gap_ends)[widest] / 2).clip(starts, ends)
        for touching in np.flatnonzero(widths == 0).tolist():
            part = self._within(starts[touching], ends[touching])
            middles[touching] = self._positions[part][self._level[part].argmin()]
        return middles, widths

    def extent(self, start: float, end: float, cells: Floats) -> tuple[float, float]:
        """The first and last ink between two positions, which surround `cells`."""
        part = self._within(start, end)
        inked = self._positions[part][self._level[part] > INK_LEVEL].tolist() + cells.tolist()
        return float(min(inked) - self._step), float(max(inked) + self._step)
