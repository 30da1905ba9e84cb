"""Flat coordinates for everything a turning camera can see, and rasters that grow over them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from gaze_reader.arrays import Floats, Image, Ints, Points

# Between a cylinder (1), which bows a poster's lines, and a plane, which ends at a right angle.
FLATNESS = 1.6
_GRID_STEP = 8

Grid: TypeAlias = tuple[Floats, Floats]


@dataclass(frozen=True)
class Chart:
    """A flattened cylinder around the first view. Straight ahead, a radian is `focal` units."""

    focal: float

    def points(self, rays: Floats) -> Points:
        x, y, z = rays[..., 0], rays[..., 1], rays[..., 2] * FLATNESS
        height = y / np.maximum(np.hypot(x, z), 1e-9)
        return np.stack([np.arctan2(x, z), height], axis=-1) * (self.focal * FLATNESS)

    def rays(self, points: ArrayLike) -> Floats:
        scaled = np.asarray(points) / (self.focal * FLATNESS)
        turn = scaled[..., 0]
        return np.stack([np.sin(turn), scaled[..., 1], np.cos(turn) / FLATNESS], axis=-1)


def smooth_grid(width: int, height: int, mapping: Callable[[Points], Points]) -> Grid:
    """`mapping` at every pixel, interpolated from a few, as cv2.remap takes it."""
    step = _GRID_STEP
    xs, ys = ((np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in (width, height))
    coarse = mapping(np.stack(np.meshgrid(xs, ys), axis=-1)).astype(np.float32)
    across, down = (
        cv2.resize(part, None, fx=step, fy=step)[step : step + height, step : step + width]
        for part in cv2.split(coarse)
    )
    return across, down


class Sheet:
    """A raster over the chart, `scale` pixels to the unit, and zero where it has not grown."""

    def __init__(self, dtype: DTypeLike, scale: float = 1.0) -> None:
        self.pixels: Image = np.zeros((1, 1), dtype)
        self.scale = scale
        self.origin: Ints = np.zeros(2, int)

    def to_pixels(self, points: Points) -> Points:
        return points * self.scale - self.origin

    def window(self, points: Points) -> tuple[Image, Ints]:
        """A writable part that holds all `points`, and its corner in pixels from the chart's."""
        low = np.floor(points.min(axis=0) * self.scale).astype(int)
        high = np.ceil(points.max(axis=0) * self.scale).astype(int) + 1
        before = np.maximum(self.origin - low, 0)
        after = np.maximum(high - self.origin - self.pixels.shape[::-1], 0)
        if before.any() or after.any():
            self.pixels = np.pad(self.pixels, ((before[1], after[1]), (before[0], after[0])))
            self.origin = self.origin - before
        (left, top), (right, bottom) = low - self.origin, high - self.origin
        return self.pixels[top:bottom, left:right], low

    def at(self, points: Points) -> Floats:
        x, y = np.rint(self.to_pixels(points)).astype(int).T
        height, width = self.pixels.shape
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return self.pixels[y * inside, x * inside] * inside

    def render(self, grid: Grid, interpolation: int = cv2.INTER_LINEAR) -> Image:
        across, down = (
            cv2.addWeighted(part, self.scale, part, 0, -int(at))
            for part, at in zip(grid, self.origin, strict=True)
        )
        return cv2.remap(self.pixels, across, down, interpolation)

    def paint(self, polygon: Points, value: int) -> None:
        self.window(polygon)
        cv2.fillPoly(self.pixels, [np.rint(self.to_pixels(polygon)).astype(np.int32)], value)

    def refine(self, scale: float) -> None:
        """Raise the resolution by a whole factor, to `scale` or a little under."""
        factor = math.ceil(0.8 * scale / self.scale)
        if factor > 1:
            height, width = self.pixels.shape
            enlarge = np.eye(2, 3) * factor
            self.pixels = cv2.warpAffine(self.pixels, enlarge, (width * factor, height * factor))
            self.scale, self.origin = self.scale * factor, self.origin * factor
