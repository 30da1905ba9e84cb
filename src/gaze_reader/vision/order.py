"""Reading order: rows from top to bottom, one column or sign at a time."""

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.vision.lines import TextLine

# In line heights.
ROW_TOLERANCE = 0.3
BLOCK_GAP = 1.5


def reading_order(lines: list[TextLine]) -> list[list[TextLine]]:
    """Rows of lines, in the order in which a person reads them."""
    if len(lines) < 2:
        return [lines] if lines else []
    page = _Page(_join_broken(lines))
    return [[page.lines[index] for index in row] for row in page.rows(np.arange(len(page.lines)))]


def _join_broken(lines: list[TextLine]) -> list[TextLine]:
    """Join the pieces of lines that the detector broke at a space."""
    starts, ends = (np.array([line.spine[end] for line in lines]) for end in (0, -1))
    heights = np.array([line.height for line in lines])
    following: dict[int, int] = {}
    for index, line in enumerate(lines):
        forward = (line.at(line.length + 1) - ends[index]).ravel()
        gap, rise = (starts - ends[index]) @ forward, _cross(forward, starts - ends[index])
        low, high = np.minimum(heights, line.height), np.maximum(heights, line.height)
        fits = (np.abs(rise) < ROW_TOLERANCE * low) & (high < 1.6 * low)
        fits &= (gap > -1.5 * low) & (gap < 0.1 * low) & ((ends - ends[index]) @ forward > 0)
        fits &= (starts - starts[index]) @ forward > 0
        fits[list(following.values())] = False
        if fits.any():
            following[index] = int(np.argmin(np.where(fits, gap, np.inf)))
    joined = []
    for index in sorted(set(range(len(lines))) - set(following.values())):
        line = lines[index]
        while index in following:
            index = following[index]
            line = _joined(line, lines[index])
        joined.append(line)
    return joined


def _joined(first: TextLine, second: TextLine) -> TextLine:
    overlap = max(first.length - first.along(second.spine[0]), 0)
    trim = overlap / 2 + first.height / 4
    head = first.between(0, max(first.length - trim, first.length / 4))
    tail = second.between(min(trim, second.length * 3 / 4), second.length)
    score = np.average([first.score, second.score], weights=[first.length, second.length])
    return TextLine(np.vstack([head.spine, tail.spine]), np.r_[head.heights, tail.heights], score)


def _cross(forward: Floats, offsets: Floats) -> Floats:
    return offsets @ (forward[::-1] * (-1, 1))


class _Page:
    """Lines on a flattened page, cut apart again and again at its clearest gaps."""

    def __init__(self, lines: list[TextLine]) -> None:
        self.lines = lines
        self._height = np.array([line.height for line in lines])
        self._points = np.array([line.at(np.linspace(0, line.length, 7)) for line in lines])
        self._weight = np.array([line.length**2 / line.height for line in lines])

    def rows(self, members: Ints) -> list[Ints]:
        if len(members) == 1:
            return [members]
        left, right, level = self._flattened(members)
        height = self._height[members]
        bands = _groups(level - ROW_TOLERANCE * height / 2, level + ROW_TOLERANCE * height / 2)
        if len(bands) == 1:
            return [members[np.argsort(left)]]
        columns = _columns(left, right, height)
        parts = columns if len(columns) > 1 else _sections(bands, left, right, level, height)
        return [row for part in parts for row in self.rows(members[part])]

    def _flattened(self, members: Ints) -> tuple[Floats, Floats, Floats]:
        """Left end, right end and level of each line, with tilt, curl and slant taken out."""
        points, weight = self._points[members], self._weight[members]
        chords = points[:, -1] - points[:, 0]
        forward = (chords / np.hypot(*chords.T)[:, None] * weight[:, None]).sum(axis=0)
        forward /= np.hypot(*forward)
        points = points - points.mean(axis=(0, 1))
        x, y = points @ forward, _cross(forward, points)
        size = np.abs(points).max()
        u, v = x / size, y / size
        # The smooth warp that makes each line as level as it can be, kept small by a ridge.
        terms = np.stack([u, u * v, u * u, u * u * v], axis=-1)
        varying = (terms - terms.mean(axis=1, keepdims=True)).reshape(-1, 4)
        rise = (y - y.mean(axis=1, keepdims=True)).ravel()
        warp = np.linalg.solve(varying.T @ varying + 0.02 * np.eye(4), varying.T @ rise)
        level = (y - terms @ warp).mean(axis=1)
        left, right = x.min(axis=1), x.max(axis=1)
        shift = _slant(left, level, self._height[members]) * level
        return left - shift, right - shift, level


def _slant(left: Floats, level: Floats, height: Floats) -> float:
    """How far the margin leans: the median over lines that start under one another."""
    order = np.argsort(level)
    left, level, height = left[order], level[order], height[order]
    slopes = []
    for step in range(1, 5):
        drop, drift = level[step:] - level[:-step], left[step:] - left[:-step]
        stacked = (drop > height[step:] / 2) & (np.abs(drift) < 0.6 * drop)
        slopes.extend(drift[stacked] / drop[stacked])
    return float(np.median(slopes)) if len(slopes) >= 3 else 0.0


def _groups(starts: Floats, ends: Floats) -> list[Ints]:
    """Indices of the intervals that overlap, group by group in ascending order."""
    order = np.argsort(starts, kind="stable")
    reach = np.maximum.accumulate(ends[order])
    return np.split(order, np.flatnonzero(starts[order][1:] > reach[:-1]) + 1)


def _columns(left: Floats, right: Floats, height: Floats) -> list[Ints]:
    margin = np.minimum(height / 4, (right - left) / 4)
    return _groups(left + margin, right - margin)


def _sections(
    bands: list[Ints], left: Floats, right: Floats, level: Floats, height: Floats
) -> list[Ints]:
    """Bands from the top down, with neighbours that share a gutter kept together."""

    def has_gutter(part: Ints) -> bool:
        return len(_columns(left[part], right[part], height[part])) > 1

    sections = [bands[0]]
    for band in bands[1:]:
        both = np.r_[sections[-1], band]
        gap = level[band].min() - level[sections[-1]].max()
        near = gap < (1 + BLOCK_GAP) * height[both].max()
        if has_gutter(both) and (near or (has_gutter(band) and has_gutter(sections[-1]))):
            sections[-1] = both
        else:
            sections.append(band)
    return sections
