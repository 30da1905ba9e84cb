"""Fit the detector's loose band to the ink, so that a coarse look wastes no pixels."""

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.vision.lines import TextLine
from gaze_reader.vision.strips import Located, cut_strip, stroke_energy

SEARCH = 1.2
BODY_LEVEL, INK_LEVEL = 0.5, 0.15
# As shares of the body, which is the height of a small x, or of a capital where all are capitals.
LONGEST_ASCENDER = 0.6
MARGIN = 0.2


def fit_band(view: Located, line: TextLine) -> TextLine:
    energy = stroke_energy(cut_strip(view, line, 0, line.length, SEARCH))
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


def _run(holds: Floats) -> int:
    return int(np.argmin(np.r_[holds, False]))


def _reach(level: Floats, body: int) -> int:
    """Rows of ascenders or descenders: until the ink ends or the next line's begins."""
    level = level[: round(LONGEST_ASCENDER * body)]
    return _run((level > INK_LEVEL) & (level < np.minimum.accumulate(level) + INK_LEVEL))
