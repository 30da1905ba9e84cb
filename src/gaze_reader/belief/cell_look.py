"""One look at a few cells: the letters that OCR finds there, and which cells each one fills."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

import cv2
import numpy as np

from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located, cut_strip
from gaze_reader.ocr import ctc
from gaze_reader.ocr.cells import GROW, Cell
from gaze_reader.ocr.recognition import BLANK, SPACE, Acuity, Recogniser

ACUITY = Acuity(40, 24)
LEAST_OPTION = 0.01
# Both engines were trained on whole lines, and Tesseract needs more of one to name a letter.
MARGINS = {"ppocr": 1.8, "tesseract": 4.5}

# In the line's usual cell widths.
_WIDTHS = {
    **dict.fromkeys(".,;:'’!|", 0.35),
    **dict.fromkeys("iíìîïjlI1()", 0.5),
    **dict.fromkeys("frtJ-", 0.75),
    **dict.fromkeys("mwMW", 1.5),
}
_WIDTH_ERROR, _POSITION_ERROR = 0.3, 0.5
_MOST_MISPLACED = 0.7

# What it costs to match so many cells with so many letters, beside the errors of the fit.
# Beyond these, each further letter in one cell costs 1.
_SHAPES = {(1, 1): 0, (2, 1): 1.5, (3, 1): 3, (1, 0): 5}


@dataclass(frozen=True)
class Fovea:
    """It takes in `cells`, through a crop that is `margin` usual cell widths wider on each side."""

    recogniser: Recogniser
    cells: int
    margin: float


@dataclass(frozen=True)
class Sighting:
    """The probability of each character that it could be, likeliest first."""

    options: dict[str, float]
    position: float
    follows_space: bool = False

    @property
    def letter(self) -> str:
        return next(iter(self.options))


Match = tuple[Sequence[Cell], Sequence[Sighting]]
"""A cell and its letters, of which there may be none or several; or a broken letter's cells."""


def recognise(
    cells: Sequence[Cell], view: Located, line: TextLine, recogniser: Recogniser
) -> list[Sighting]:
    start, end = cells[0].start - line.height / 40, cells[-1].end + line.height / 40
    strip = cut_strip(view, line, start, end, GROW)
    border = strip.shape[0] // 4
    paper = np.median(strip[[0, -1]], axis=(0, 1))
    padded = cv2.copyMakeBorder(
        strip, 0, 0, border, border, cv2.BORDER_CONSTANT, value=np.atleast_1d(paper).tolist()
    )
    columns = recogniser.columns(padded, ACUITY)
    sightings = []
    classes, centres, widths = ctc.best_path(columns)
    for before, found, centre, width in zip(
        [BLANK, *classes], classes, centres, widths, strict=False
    ):
        if found == SPACE:
            continue
        own = columns[round(centre - width / 2) : round(centre + width / 2)]
        shares = own[own[:, found].argmax()]
        likely = np.flatnonzero(shares >= min(LEAST_OPTION, shares[found]))
        ranked = sorted(likely[likely > SPACE], key=lambda option: -shares[option])
        pixel = centre * padded.shape[1] / len(columns) - border
        sightings.append(
            Sighting(
                {recogniser.alphabet[option]: float(shares[option]) for option in ranked},
                start + pixel * (end - start) / strip.shape[1],
                before == SPACE,
            )
        )
    return sightings


def match(cells: Sequence[Cell], sightings: Sequence[Sighting], usual_width: float) -> list[Match]:
    """Share the letters out among the cells, in order, so that widths and positions fit best."""
    shapes = _SHAPES | {(1, letters): letters - 1 for letters in range(2, len(sightings) + 1)}

    @cache
    def best(cell: int, letter: int) -> tuple[float, list[Match]]:
        if cell == len(cells):
            return inf if letter < len(sightings) else 0, []
        ways = []
        for (more_cells, more_letters), cost in shapes.items():
            own = cells[cell : cell + more_cells], sightings[letter : letter + more_letters]
            if (len(own[0]), len(own[1])) == (more_cells, more_letters):
                later_cost, later = best(cell + more_cells, letter + more_letters)
                ways.append((cost + _misfit(*own, usual_width) + later_cost, [own, *later]))
        return min(ways, key=lambda way: way[0])

    return best(0, 0)[1]


def edges(start: float, end: float, sightings: Sequence[Sighting]) -> list[float]:
    """Where letters that fill a span should begin and end, going by their usual widths."""
    widths = np.cumsum([0, *(_WIDTHS.get(sighting.letter, 1.0) for sighting in sightings)])
    return (start + (end - start) * widths / widths[-1]).tolist()


def _misfit(cells: Sequence[Cell], sightings: Sequence[Sighting], usual_width: float) -> float:
    if not sightings:
        return 0.0
    start, end = cells[0].start, cells[-1].end
    expected = sum(_WIDTHS.get(sighting.letter, 1.0) for sighting in sightings)
    bounds = edges(start, end, sightings)
    offsets = [
        (sighting.position - (left + right) / 2) / usual_width
        for sighting, left, right in zip(sightings, bounds, bounds[1:], strict=False)
    ]
    too_wide = ((end - start) / usual_width - expected) / _WIDTH_ERROR
    # Tesseract now and then puts a letter a whole cell out.
    misplaced = sum(min((offset / _POSITION_ERROR) ** 2, _MOST_MISPLACED) for offset in offsets)
    return too_wide**2 / len(sightings) + misplaced
