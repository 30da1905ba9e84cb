"""A peripheral look along a line, cut into stretches at the spaces that it is sure of."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located, cut_strip
from gaze_reader.ocr import ctc
from gaze_reader.ocr.gaps import InkProfile
from gaze_reader.ocr.recognition import SPACE, Acuity, Recogniser


@dataclass(frozen=True)
class Periphery:
    """The share of the band that a glance takes in, how finely, and how far it is trusted."""

    band: float
    acuity: Acuity
    weight: float = 0.15
    lapse: float = 0.1


QUICK = Periphery(0.9, Acuity(16, 15.5))
ACCENTED = Periphery(1.1, Acuity(32, 14.5))
# For poor print, where the whole line tells a space, a comma or a capital better than one word.
SLOW = Periphery(1.25, Acuity(48, 25), weight=2.0, lapse=0.05)
# Mean doubt of a column, above which print is poor.
SHAKY = 0.055
# A letter that fills this many columns may be two of a kind, squeezed together.
TWIN_COLUMNS = 3
# So few letters give a glance nothing to measure them against.
FEWEST_LETTERS = 2
SURE_SPACE = 0.8
# A space is this many times the usual gap between letters, plus this share of the line's height.
SPACE_GAPS, SPACE_HEIGHTS = 1.3, 0.08
# As a share of the other spaces on its line.
NARROWEST_SPACE = 0.67
LONGEST_STRETCH = 16
# The longest step from letter to letter over the shortest, where none is missing.
EVEN_STEPS = 1.8


@dataclass(frozen=True, eq=False)
class Stretch:
    """Print between two spaces: most often one word. Positions are arc lengths on its line.

    At the ends of a line, a second look also takes in the room `before` and `after` it, where
    glare or faint ink may have hidden a letter from the detector.
    """

    start: float
    end: float
    ink: tuple[float, float]
    cells: Floats
    suspects: Floats
    columns: Floats
    column_centres: Floats
    periphery: Periphery
    before: float = 0.0
    after: float = 0.0

    def is_letter_spaced(self) -> bool:
        """Whether several letters stand evenly along all of the ink, however far apart."""
        if len(self.cells) <= FEWEST_LETTERS + 1:
            return False
        steps = np.diff([self.ink[0], *self.cells, self.ink[1]])
        return bool(steps.max() < EVEN_STEPS * steps[1:-1].min())


def is_shaky(stretches: list[Stretch]) -> bool:
    """Whether a glance at several words left so much doubt that a slow one is worth its cost."""
    surest = np.concatenate([stretch.columns.max(axis=1) for stretch in stretches])
    return len(stretches) >= 3 and 1 - float(surest.mean()) > SHAKY


def glance(
    view: Located,
    line: TextLine,
    start: float,
    end: float,
    recogniser: Recogniser,
    periphery: Periphery,
) -> list[Stretch]:
    strip = cut_strip(view, line, start, end, periphery.band, rows=max(periphery.acuity.height, 32))
    columns = recogniser.columns(strip, periphery.acuity)
    classes, centres, runs = ctc.best_path(columns)
    letters = centres[classes != SPACE] if (classes != SPACE).any() else np.r_[len(columns) / 2]
    column_length = (end - start) / len(columns)
    column_centres = start + (np.arange(len(columns)) + 0.5) * column_length
    cells = start + letters * column_length
    suspect = np.isin(letters, centres[runs >= TWIN_COLUMNS]) | (len(letters) <= FEWEST_LETTERS)

    ink = InkProfile(strip, start, end)
    middles, widths = ink.gaps(cells)
    log_no_space = np.r_[0, np.cumsum(np.log(np.maximum(1 - columns[:, SPACE], 1e-9)))]
    spaces = _sure_spaces(
        1 - np.exp(np.diff(log_no_space[letters.astype(int)])), widths / line.height
    )

    splits = np.ceil((letters[spaces] + letters[spaces + 1]) / 2 - 0.5).astype(int)
    return [
        Stretch(
            left,
            right,
            ink.extent(left, right, cells[own]),
            cells[own],
            suspect[own],
            columns[part],
            column_centres[part],
            periphery,
        )
        for (left, right), own, part in zip(
            pairwise([start, *middles[spaces].tolist(), end]),
            _slices(spaces + 1),
            _slices(splits),
            strict=True,
        )
    ]


def _slices(cuts: Ints) -> list[slice]:
    return [slice(*ends) for ends in pairwise([None, *cuts.tolist(), None])]


def _sure_spaces(probability: Floats, widths: Floats) -> Ints:
    """The gaps between letters that both the recogniser and the ink take for spaces.

    A cut cannot be undone, whereas a space left inside a stretch is weighed like any letter.
    """
    read = probability > SURE_SPACE
    usual = np.median(widths[~read]) if (~read).any() else 0.0
    sure = read & (widths > SPACE_GAPS * usual + SPACE_HEIGHTS)
    sure &= widths > NARROWEST_SPACE * (np.median(widths[sure]) if sure.any() else 0)
    last = 0
    for index in np.flatnonzero(read).tolist():
        if sure[index] or index - last > LONGEST_STRETCH:
            sure[index], last = True, index
    return np.flatnonzero(sure)
