"""Reading order: rows from top to bottom, one column or sign at a time."""

from collections.abc import Callable

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.geometry.lines import TextLine

# In line heights.
ROW_TOLERANCE = 0.3
BLOCK_PITCH = 3.0
BROKEN_GAP = 0.1
# Two lines that share this much of the shorter are no row, however close their levels.
STACKED = 0.6


def reading_order(lines: list[TextLine]) -> list[list[int]]:
    """Rows of indices into `lines`, in the order in which a person reads them."""
    return [row.tolist() for row in _Page(lines).rows(np.arange(len(lines)))] if lines else []


def join_broken(lines: list[TextLine]) -> list[TextLine]:
    """Join the pieces of lines that the detector broke at a space."""
    if len(lines) < 2:
        return lines
    starts, ends = (np.array([line.spine[end] for line in lines]) for end in (0, -1))
    heights = np.array([line.height for line in lines])
    following: dict[int, int] = {}
    for index, line in enumerate(lines):
        forward = (line.at(line.length + 1) - ends[index]).ravel()
        gap, rise = (starts - ends[index]) @ forward, _cross(forward, starts - ends[index])
        low, high = np.minimum(heights, line.height), np.maximum(heights, line.height)
        fits = (np.abs(rise) < ROW_TOLERANCE * low) & (high < 1.6 * low)
        fits &= (gap > -1.5 * low) & (gap < BROKEN_GAP * low) & ((ends - ends[index]) @ forward > 0)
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
            by_start = np.argsort(left)
            shared = (right[by_start][:-1] - left[by_start][1:]) / np.sort(right - left)[0]
            if len(members) == 2 and shared[0] > STACKED:
                return [members[[index]] for index in np.argsort(level)]
            return [members[np.argsort(left)]]
        parts = _divide(bands, left, right, level, height)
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


def _divide(
    bands: list[Ints], left: Floats, right: Floats, level: Floats, height: Floats
) -> list[Ints]:
    """Cut at wide gaps between bands, or else at gutters, or else around what spans a gutter."""

    def columns(part: Ints) -> list[Ints]:
        margin = np.minimum(height[part], right[part] - left[part]) / 4
        return [part[group] for group in _groups(left[part] + margin, right[part] - margin)]

    def share_a_gutter(upper: Ints, lower: Ints) -> bool:
        return len(columns(np.r_[upper, lower])) > 1

    def are_near(upper: Ints, lower: Ints) -> bool:
        gap = level[lower].min() - level[upper].max()
        return gap < BLOCK_PITCH * max(height[upper].max(), height[lower].max())

    def continue_columns(upper: Ints, lower: Ints) -> bool:
        return min(len(columns(upper)), len(columns(lower))) > 1 and share_a_gutter(upper, lower)

    blocks = _merged(_merged(bands, are_near), continue_columns)
    if len(blocks) > 1:
        return blocks
    side_by_side = columns(blocks[0])
    return side_by_side if len(side_by_side) > 1 else _merged(bands, share_a_gutter)


def _merged(parts: list[Ints], belong_together: Callable[[Ints, Ints], bool]) -> list[Ints]:
    merged = [parts[0]]
    for part in parts[1:]:
        if belong_together(merged[-1], part):
            merged[-1] = np.r_[merged[-1], part]
        else:
            merged.append(part)
    return merged
