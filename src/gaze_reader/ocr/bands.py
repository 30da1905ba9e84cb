"""Fit the detector's loose band to the ink, so that a coarse look wastes no pixels."""

from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located, stroke_energy
from gaze_reader.pixels import percentiles

SEARCH = 1.2
LEAST_SLOPE = 0.1
BODY_LEVEL, INK_LEVEL = 0.5, 0.15
# As shares of the body, which is the height of a small x, or of a capital where all are capitals.
LONGEST_ASCENDER = 0.6
MARGIN = 0.2
# As shares of the line's height.
LONGEST_EXTENSION, WIDEST_GAP = 1.6, 0.3
STROKE_LEVEL = 0.3


def fit_band(view: Located, line: TextLine) -> TextLine:
    line = _with_slant(view, line)
    energy = stroke_energy(view, line, 0, line.length, SEARCH, rows=40)
    # The root mean square lets a few ascenders show in a long line.
    profile = np.sqrt(np.mean(energy**2, axis=1))
    rows = len(profile)
    peak = rows // 3 + int(np.argmax(profile[rows // 3 : -rows // 3]))
    level = (profile - profile.min()) / max(profile[peak] - profile.min(), 1e-6)
    up, down = level[peak::-1], level[peak:]
    above, below = _run(up >= BODY_LEVEL), _run(down >= BODY_LEVEL)
    body = above + below - 1
    if body < rows / 5:
        return line
    top = peak - above + 1 - _reach(up[above:], body) - MARGIN * body
    bottom = peak + below + _reach(down[below:], body) + MARGIN * body
    middle, share = SEARCH * ((top + bottom) / 2 / rows - 0.5), SEARCH * (bottom - top) / rows
    return line.shifted(middle, min(share, 1.1))


def _with_slant(view: Located, line: TextLine) -> TextLine:
    """A sign seen from the side slopes, yet its strokes stay upright."""
    across, down = line.spine[-1] - line.spine[0]
    if not LEAST_SLOPE * across < abs(down) < across:
        return line

    def alignment(band: TextLine) -> float:
        strip = stroke_energy(view, band, 0, band.length, 0.6, rows=16)
        return float(strip.mean(axis=0).var())

    return max((replace(line, slant=share * down / across) for share in (0, 0.5, 1)), key=alignment)


def ink_span(view: Located, line: TextLine) -> tuple[float, float]:
    """The arc lengths to read between: past the line's ends where the detector cut letters off."""
    spare = LONGEST_EXTENSION * line.height
    strip = stroke_energy(view, line, -spare, line.length + spare, 1.0, rows=24)
    rows, width = strip.shape
    energy = strip[rows // 4 : -rows // 4].mean(axis=0)
    ends = round(width * spare / (line.length + 2 * spare))
    quiet, busy = percentiles(energy[ends:-ends], 10, 90)
    stroke = (energy > quiet + STROKE_LEVEL * (busy - quiet)).astype(np.uint8)
    near_stroke = cv2.dilate(stroke[None], np.ones((1, round(rows * WIDEST_GAP) | 1), np.uint8))[0]
    before, after = _run(near_stroke[ends::-1]), _run(near_stroke[-ends - 1 :])
    return -spare * before / ends, line.length + spare * after / ends


def _run(holds: Floats) -> int:
    return [*holds.tolist(), False].index(False)


def _reach(level: Floats, body: int) -> int:
    """Rows of ascenders or descenders: until the ink ends or the next line's begins."""
    level = level[: round(LONGEST_ASCENDER * body)]
    return _run((level > INK_LEVEL) & (level < np.minimum.accumulate(level) + INK_LEVEL))
