"""Words and character cells from the ink alone, with no letter recognised."""

import unicodedata
from dataclasses import dataclass

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Ints
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located, cut_strip
from gaze_reader.pixels import dark_on_light

# By how much a gap exceeds the usual one between letters, as a share of the letters' height:
# what a space is at least, what is likely to be one, and what always is one.
LEAST_SPACE, LIKELY_SPACE, SURE_SPACE = 0.2, 0.27, 0.45
# Above the usual threshold, so that blur does not join neighbouring letters.
INK_BIAS = 1.15
# Room for commas and apostrophes, since ink at the edge is taken for another line's.
GROW = 1.15
ALIKE_IN_BOTH_CASES = "cosuvwxz"


@dataclass(frozen=True)
class Cell:
    """Arc lengths of one blot of ink: a letter, or else touching letters or part of one."""

    start: float
    end: float
    is_mark: bool = False
    is_tall: bool | None = None
    """Whether it is higher than a small x; None where the line does not show it."""

    def cased(self, letter: str) -> str:
        """The letter in the case that its size shows, if its two cases differ by size alone."""
        if self.is_tall is None or not is_alike_in_both_cases(letter):
            return letter
        return letter.upper() if self.is_tall else letter.lower()

    @property
    def centre(self) -> float:
        return (self.start + self.end) / 2

    @property
    def width(self) -> float:
        return self.end - self.start


def is_alike_in_both_cases(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter)[0].lower() in ALIKE_IN_BOTH_CASES


def find_cells(view: Located, line: TextLine) -> list[list[Cell]]:
    """The cells of each word of a line. `is_mark` picks out those too low to be letters."""
    strip = cut_strip(view, line, 0, line.length, GROW)
    blots = _blots(_ink(strip))
    if not blots:
        return []
    left, right, top, bottom, body = np.array(blots).T
    usual_height = np.median(bottom - top)
    spaces = _spaces((left[1:] - right[:-1]) / usual_height) + 1
    unit = line.length / strip.shape[1]
    marks = bottom - top < 0.6 * usual_height
    # A band narrows with perspective, and also where no letter is tall. Both must give one answer.
    band = np.hypot(*(line.at(left * unit, 0.5) - line.at(left * unit, -0.5)).T)
    answers = zip(_tall(body, marks), _tall(body * band, marks), strict=True)
    tall = [in_band if in_band == in_image else None for in_band, in_image in answers]
    return [
        [Cell(left[i] * unit, right[i] * unit, bool(marks[i]), tall[i]) for i in word]
        for word in np.split(np.arange(len(blots)), spaces)
    ]


def _tall(heights: Floats, marks: Ints) -> list[bool | None]:
    low, high = np.percentile(heights[~marks], [20, 90])
    return (heights > 1.2 * low).tolist() if 1.25 < high / low < 1.7 else [None] * len(heights)


def _spaces(gaps: Floats) -> Ints:
    """Which gaps are spaces. Fonts differ, so the line's own likely spaces set the standard."""
    excess = gaps - (min(np.percentile(gaps, 40), 0.5) if len(gaps) else 0)
    likely = excess[excess > LIKELY_SPACE]
    least = 0.55 * np.median(likely) if len(likely) else LIKELY_SPACE
    return np.flatnonzero(excess > np.clip(least, LEAST_SPACE, SURE_SPACE))


def _ink(strip: Image) -> Image:
    pixels = cv2.GaussianBlur(dark_on_light(strip), (0, 0), strip.shape[0] / 80)
    size = strip.shape[0] // 2 | 1
    darkness = cv2.morphologyEx(pixels, cv2.MORPH_BLACKHAT, np.ones((size, size), np.uint8))
    level, _ = cv2.threshold(darkness, 0, 1, cv2.THRESH_OTSU)
    # Sharpening keeps the hairlines that hold a serif letter together.
    sharp = 2.0 * darkness - cv2.GaussianBlur(darkness, (0, 0), strip.shape[0] / 30)
    return (sharp > level * INK_BIAS).astype(np.uint8)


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
