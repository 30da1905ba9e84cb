"""Lines of text, straight or curved, traced from the detector's map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats, Points
from gaze_reader.pixels import blobs

CORE_PROBABILITY = 0.3
LEAST_CORE_PIXELS, LEAST_FILLED = 6, 0.7
LEAST_SCORE, SURE_SCORE = 0.5, 0.86
# The detector marks a core that is shrunk on every side by this times area / perimeter.
UNCLIP = 1.6
FAR = 1e5
ENOUGH_PIXELS = 1000


@dataclass(frozen=True, eq=False)
class TextMap:
    """The probability that each place is in the core of a line, from 0 to `certain`.

    `scale` is map pixels per image pixel.
    """

    probability: Floats
    scale: float
    certain: int = 1


@dataclass(frozen=True, eq=False)
class TextLine:
    """A band along `spine`, (n, 2) points from start to end, with a height at each point.

    The band includes a margin around the letters. `score` is the detector's mean probability.
    """

    spine: Points
    heights: Floats
    score: float = 1.0
    slant: float = 0.0
    """How far along the line its strokes go for each step down."""

    @classmethod
    def along_edges(cls, tops: Points, bottoms: Points, score: float) -> "TextLine":
        """The band between two rows of points, which need not be square to it."""
        spine = (tops + bottoms) / 2
        (x, y), (u, v) = np.gradient(spine, axis=0).T, (bottoms - tops).T
        return cls(
            spine, np.maximum((x * v - y * u) / np.maximum(np.hypot(x, y), 1e-9), 1e-3), score
        )

    @cached_property
    def _arc(self) -> Floats:
        steps = self.spine[1:] - self.spine[:-1]
        return np.concatenate([[0], np.hypot(*steps.T).cumsum()])

    @cached_property
    def _across(self) -> Points:
        padded = np.concatenate([self.spine[:1], self.spine, self.spine[-1:]])
        tangent = padded[2:] - padded[:-2]
        stretch = self.heights / np.maximum(np.hypot(*tangent.T), 1e-9)
        return tangent[:, ::-1] * (-1, 1) * stretch[:, None]

    @cached_property
    def _extended(self) -> tuple[Floats, Floats, Floats]:
        """Arc lengths, spine and cross vectors as complex numbers, carried on far past each end."""
        knots = np.column_stack(
            [self._arc, self.spine @ (1, 1j), self._across @ (1, 1j) * (1 - 1j * self.slant)],
        )
        ends, inner = knots[[0, -1]], knots[[1, -2]]
        far = ends + (ends - inner) * FAR / np.maximum(np.abs(ends - inner)[:, :1], 1e-9)
        far[:, 2] = ends[:, 2]
        arc, spine, across = np.concatenate([far[:1], knots, far[1:]]).T
        return arc.real.copy(), spine.copy(), across.copy()

    @property
    def length(self) -> float:
        return float(self._arc[-1])

    @cached_property
    def height(self) -> float:
        return float(self.heights.mean())

    @property
    def knots(self) -> Floats:
        """The arc length of each point of the spine."""
        return self._arc

    def at(self, along: ArrayLike, across: float = 0.0) -> Points:
        """The points `along` the spine, moved down by `across` heights; straight past the ends."""
        arc, spine, down = self._extended
        points = np.interp(
            np.asarray(along, float), arc, spine + across * down if across else spine
        )
        return np.asarray(points)[..., None].view(float)

    def along(self, point: Points) -> float:
        """The arc length at which the spine passes `point`; negative before the start."""
        return float(self.offsets(point[None])[0][0])

    def offsets(self, points: Points) -> tuple[Floats, Floats]:
        """For each of (n, 2) points, its arc length, and its distance from the spine there."""
        nearest = np.abs((points @ (1, 1j))[:, None] - self.spine @ (1, 1j)).argmin(axis=1)
        down = self._across[nearest] / self.heights[nearest, None]
        x, y = (points - self.spine[nearest]).T
        along = self._arc[nearest] + x * down[:, 1] - y * down[:, 0]
        return along, np.hypot(*(points - self.at(along)).T)

    def between(self, start: float, end: float) -> "TextLine":
        """The part between two arc lengths."""
        knots = self._knots(start, end)
        heights = np.asarray(np.interp(knots, self._arc, self.heights))
        return replace(self, spine=self.at(knots), heights=heights)

    def _knots(self, start: float, end: float) -> list[float]:
        return [start, *(arc for arc in self._arc.tolist() if start + 1e-6 < arc < end - 1e-6), end]

    def shifted(self, across: float, thickness: float) -> "TextLine":
        """The band moved down by `across` heights, and `thickness` times as high."""
        return replace(
            self, spine=self.spine + across * self._across, heights=self.heights * thickness
        )

    def outline(self, thickness: float = 1.0) -> Points:
        """A polygon, clockwise from the top of the start, around `thickness` of the height."""
        half = self._across * thickness / 2
        return np.concatenate([self.spine - half, (self.spine + half)[::-1]])

    def outline_between(self, start: float, end: float, thickness: float = 1.0) -> Points:
        """The outline of the part between two arc lengths."""
        knots = self._knots(start, end)
        return np.concatenate([self.at(knots, -thickness / 2), self.at(knots[::-1], thickness / 2)])


def trace_lines(text_map: TextMap) -> list[TextLine]:
    """The lines in a map, in image pixels and in no particular order."""
    scale = text_map.scale
    return [
        TextLine((line.spine + 0.5) / scale - 0.5, line.heights / scale, line.score)
        for line in _trace(text_map.probability, np.zeros(2), CORE_PROBABILITY, text_map.certain)
    ]


def _trace(
    probability: Floats, origin: Points, threshold: float, certain: int = 1
) -> Iterator[TextLine]:
    for (rows, columns), core in blobs(probability > threshold * certain):
        own = probability[rows, columns] * core / np.float32(certain)
        corner = origin + (columns.start, rows.start)
        pixels = cv2.findNonZero(core.view(np.uint8)).reshape(-1, 2)
        score = cv2.sumElems(own)[0] / len(pixels)
        if score < LEAST_SCORE or len(pixels) < LEAST_CORE_PIXELS:
            continue
        spine, heights, filled = _fit_band(pixels)
        spine += corner
        # A band with a hollow in it is two lines with a bridge, which a higher threshold breaks.
        parts = list(_trace(own, corner, threshold + 0.2)) if filled < LEAST_FILLED else []
        yield from parts if len(parts) > 1 else [TextLine(spine, heights, score)]


def _fit_band(pixels: Points) -> tuple[Points, Floats, float]:
    """The spine and heights of the band around a core, and how much of its core is filled."""
    area, pixels = len(pixels), pixels[:: len(pixels) // ENOUGH_PIXELS | 1]
    # A product takes a quarter of the time of mean(axis=0).
    centre = np.ones(len(pixels)) @ pixels / len(pixels)
    centred = pixels - centre
    forward = _direction(centred)
    down = np.array([-forward[1], forward[0]])
    along, across = centred @ forward, centred @ down
    start, end = along.min() - 0.5, along.max() + 0.5
    length = end - start
    aspect = length**2 / area

    # A short core cannot tell a curve from the shapes of its letters.
    degree = 0 if aspect < 8 else 2 if aspect < 40 else 3 if aspect < 70 else 4
    powers = polyvander(along / length, max(degree, 1))
    curve = _least_squares(powers[:, : degree + 1], across)
    offset = np.abs(across - powers[:, : degree + 1] @ curve)
    # An even band of thickness t has a mean |offset| of t / 4.
    taper = _least_squares(powers[:, : 2 if degree else 1], 4 * offset)
    thickness = max(4 * float(offset.mean()), 1.0) + 1
    margin = UNCLIP * thickness * length / (2 * (thickness + length))

    knots = np.linspace(start - margin, end + margin, 2 + 4 * degree)
    within = np.clip(knots, start, end) / length
    spine = centre + knots[:, None] * forward + polyval(within, curve)[:, None] * down
    local = np.clip((polyval(within, taper) + 1) / thickness, 0.7, 1.4)
    return spine, local * (thickness + 2 * margin), area / length / (thickness - 1)


def _least_squares(terms: Floats, values: Floats) -> Floats:
    """Several times quicker than polyfit, and exact enough at these degrees."""
    return np.linalg.solve(terms.T @ terms, terms.T @ values)


def _direction(centred: Points) -> Points:
    (xx, xy), (_, yy) = (centred.T @ centred).tolist()
    angle, spread = math.atan2(2 * xy, xx - yy) / 2, math.hypot(2 * xy, xx - yy)
    longest = np.array([math.cos(angle), math.sin(angle)])
    steep = abs(longest[1]) > longest[0]
    # One or two letters make a blob, or an upright bar, whose longest axis means nothing.
    if xx + yy + spread < (16 if steep else 2.5) * (xx + yy - spread):
        return np.array([1.0, 0.0])
    # Upright print is taken to run downwards, as on the spine of a book.
    return -longest if longest[1] < -0.95 else longest
