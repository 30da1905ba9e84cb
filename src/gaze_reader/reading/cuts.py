"""Which parts of a line a view shows, and whether its edge cuts through a word."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.reading.panorama import Panorama
from gaze_reader.reading.view import View

# In line heights: the print's half height, a gap that no word has inside it, how far the
# detector's band overshoots the print, and how far it may stop short of it.
HALF_PRINT, SPACE, OVERSHOOT, SHORTFALL = 0.3, 0.2, 0.55, 0.8
BLANK = 0.35
# A band this many heights long is print, not a blob; below this many pixels high it is misread.
WORDY, LEGIBLE_HEIGHT = 3.0, 18


class Part(NamedTuple):
    start: float
    end: float
    cut_start: bool
    cut_end: bool


def samples(start: float, end: float) -> Floats:
    """Arc lengths about a pixel apart, ends included."""
    return np.linspace(start, end, int(end - start) + 2)


def runs_of(along: Floats, holds: Floats) -> Iterator[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(np.r_[False, holds, False]))
    for first, past in edges.reshape(-1, 2):
        yield float(along[first]), float(along[past - 1])


def is_on(line: TextLine, point: Points, slack: float = 0.0) -> bool:
    """Whether `point` is in the line's band, made longer by `slack` heights at each end."""
    along = line.along(point)
    within = abs(along - line.length / 2) <= line.length / 2 + slack * line.height
    return bool(within and np.hypot(*(point - line.at(along))) < line.height / 2)


def parts_in_view(
    view: View | Panorama, line: TextLine, start: float, end: float
) -> Iterator[Part]:
    """The parts in view between two arc lengths, each the line's own end or in a space."""
    low = start - SHORTFALL * line.height * (start == 0)
    high = end + SHORTFALL * line.height * (end == line.length)
    along = samples(low, high)
    shown = view.shows(line.at(along, -HALF_PRINT)) & view.shows(line.at(along, HALF_PRINT))
    slack = OVERSHOOT * line.height
    for first, last in runs_of(along, shown):
        if min(last, end) - max(first, start) < 1:
            continue
        cut_start = first > low and not (
            start == 0 and first < slack and _is_blank(view, line, first, 1)
        )
        cut_end = last < high and not (
            end == line.length and last > end - slack and _is_blank(view, line, last, -1)
        )
        yield Part(max(first, start), min(last, end), cut_start, cut_end)


def is_cut(view: View, line: TextLine) -> bool:
    parts = list(parts_in_view(view, line, 0, line.length))
    return len(parts) != 1 or parts[0].cut_start or parts[0].cut_end


def is_too_small(view: View, line: TextLine) -> bool:
    height = math.dist(*view.locate(np.array([line.at(0, side) for side in (-0.5, 0.5)])))
    return height < LEGIBLE_HEIGHT and line.length > WORDY * line.height


def is_poorly_shown(view: View, line: TextLine) -> bool:
    return is_cut(view, line) or is_too_small(view, line)


def _is_blank(view: View | Panorama, line: TextLine, edge: float, inwards: int) -> bool:
    """Whether there is a space between the view's edge and the print."""
    along = edge + inwards * samples(0, 2 * line.height)
    points = np.array([line.at(along, across) for across in np.linspace(-0.22, 0.22, 9)])
    grid = (view.locate(points) * view.scale).astype(np.float32)
    levels = cv2.remap(view.grey, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    gap = levels[:, : max(round(SPACE * line.height), 2)]
    return bool(np.ptp(gap) < BLANK * np.ptp(levels))
