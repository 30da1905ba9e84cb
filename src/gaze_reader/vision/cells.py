"""Words and character cells from the ink alone, with no letter recognised."""

import unicodedata
from dataclasses import dataclass

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.vision.lines import TextLine
from gaze_reader.vision.pixels import dark_on_light
from gaze_reader.vision.strips import Located, cut_strip

# A space is wider than the usual gap between letters by this share of the letters' height.
SPACE_HEIGHTS = 0.27
# Above the usual threshold, so that blur does not join neighbouring letters.
INK_BIAS = 1.15


@dataclass(frozen=True)
class Cell:
    """Arc lengths of one blot of ink: a letter, or else touching letters or part of one."""

    start: float
    end: float
    is_mark: bool = False
    is_tall: bool | None = None
    """Whether it is higher than a small x; None in a line with letters of one height only."""

    def cased(self, letter: str) -> str:
        """The letter in the case that its size shows, if its two cases differ by size alone."""
        if (
            self.is_tall is None
            or unicodedata.normalize("NFD", letter)[0].lower() not in "cosuvwxz"
        ):
            return letter
        return letter.upper() if self.is_tall else letter.lower()

    @property
    def centre(self) -> float:
        return (self.start + self.end) / 2

    @property
    def width(self) -> float:
        return self.end - self.start


def find_cells(view: Located, line: TextLine) -> list[list[Cell]]:
    """The cells of each word of a line. `is_mark` picks out those too low to be letters."""
    strip = cut_strip(view, line, 0, line.length)
    blots = _blots(_ink(strip))
    if not blots:
        return []
    left, right, top, bottom, body = np.array(blots).T
    usual_height = np.median(bottom - top)
    gaps = left[1:] - right[:-1]
    usual_gap = min(np.percentile(gaps, 40), usual_height / 2) if len(gaps) else 0
    spaces = np.flatnonzero(gaps > usual_gap + SPACE_HEIGHTS * usual_height) + 1
    unit = line.length / strip.shape[1]
    marks = bottom - top < 0.6 * usual_height
    low, high = np.percentile(body[~marks], [20, 90])
    tall = (body > 1.2 * low).tolist() if 1.25 < high / low < 1.7 else [None] * len(blots)
    return [
        [Cell(left[i] * unit, right[i] * unit, bool(marks[i]), tall[i]) for i in word]
        for word in np.split(np.arange(len(blots)), spaces)
    ]


def _ink(strip: Image) -> Image:
    pixels = cv2.GaussianBlur(dark_on_light(strip), (0, 0), strip.shape[0] / 80)
    size = strip.shape[0] // 2 | 1
    darkness = cv2.morphologyEx(pixels, cv2.MORPH_BLACKHAT, np.ones((size, size), np.uint8))
    level, _ = cv2.threshold(darkness, 0, 1, cv2.THRESH_OTSU)
    return (darkness > level * INK_BIAS).astype(np.uint8)


def _blots(ink: Image) -> list[list[int]]:
    """Left, right, top and bottom of each blot with its dots and accents, and height without."""
    rows = ink.shape[0]
    stats = cv2.connectedComponentsWithStats(ink)[2][1:]
    blots: list[list[int]] = []
    for left, top, width, height, area in sorted(stats.tolist()):
        right, bottom = left + width, top + height
        from_another_line = (top == 0 and bottom < rows / 3) or (
            bottom == rows and top > rows * 0.7
        )
        if from_another_line or area < (rows / 16) ** 2:
            continue
        if blots and min(blots[-1][1], right) - left > min(width, blots[-1][1] - blots[-1][0]) / 2:
            last = blots[-1]
            last[1:] = (
                max(last[1], right),
                min(last[2], top),
                max(last[3], bottom),
                max(last[4], height),
            )
        else:
            blots.append([left, right, top, bottom, height])
    return blots
