"""Flat coordinates for everything a turning camera can see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats, Points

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
