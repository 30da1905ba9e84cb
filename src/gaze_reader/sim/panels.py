"""Textured rectangles, from which the 3D worlds are built.

The world's frame follows REP-103: x forward, y left and z up, in metres, with the floor at z = 0.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats, Image

_LEVELS_AN_OCTAVE = 4


class Texture:
    """BGR pixels, or BGRA with premultiplied alpha for a thing that has a soft outline."""

    def __init__(self, image: Image) -> None:
        self.image = self._level = image

    def level(self, width: float, height: float) -> Image:
        """The mipmap for a panel of this size in pixels. Each axis shrinks by itself, so that
        print on a wall seen at a slant keeps its vertical detail."""
        full_height, full_width = self.image.shape[:2]
        size = min(_level_size(width), full_width), min(_level_size(height), full_height)
        if self._level.shape[1::-1] != size:
            self._level = cv2.resize(self.image, size, interpolation=cv2.INTER_AREA)
        return self._level


def _level_size(pixels: float) -> int:
    steps = math.ceil(_LEVELS_AN_OCTAVE * math.log2(max(pixels, 1.0)))
    return math.ceil(2 ** (steps / _LEVELS_AN_OCTAVE))


@dataclass(frozen=True, eq=False)
class Panel:
    """`corners` go clockwise from the texture's top left. A panel is invisible from behind."""

    corners: Floats
    texture: Texture


def rectangle(top_left: ArrayLike, across: ArrayLike, down: ArrayLike) -> Floats:
    """Corners, shape (4, 3), from one corner and the two edges that leave it."""
    steps = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    return np.asarray(top_left, float) + steps @ np.array([across, down], float)


def upright(left: ArrayLike, right: ArrayLike, bottom: float, top: float) -> Floats:
    """A vertical rectangle over two points (x, y), the left and right of one who faces it."""
    across = np.subtract(right, left)
    return rectangle(np.append(left, top), np.append(across, 0), (0, 0, bottom - top))


def cuboid(corner: ArrayLike, opposite: ArrayLike, inside: bool = False) -> dict[str, Floats]:
    """The faces of a box along the axes, by the side they are on, to be seen from outside or in."""
    (x0, y0, z0), (x1, y1, z1) = np.minimum(corner, opposite), np.maximum(corner, opposite)
    faces = {
        "-x": upright((x0, y1), (x0, y0), z0, z1),
        "+x": upright((x1, y0), (x1, y1), z0, z1),
        "-y": upright((x0, y0), (x1, y0), z0, z1),
        "+y": upright((x1, y1), (x0, y1), z0, z1),
        "-z": rectangle((x0, y1, z0), (0, y0 - y1, 0), (x1 - x0, 0, 0)),
        "+z": rectangle((x1, y1, z1), (0, y0 - y1, 0), (x0 - x1, 0, 0)),
    }
    return {side: face[[1, 0, 3, 2]] if inside else face for side, face in faces.items()}
