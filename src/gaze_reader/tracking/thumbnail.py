"""A frame made small enough to compare with another many times a second."""

import math
from functools import cached_property

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.pixels import grey
from gaze_reader.tracking.ink import ink, strength

THUMBNAIL_SIDE = 320
# What counts as a change, as a share of the picture's strong strokes, and of those nearby in print.
CHANGE, CHANGE_IN_PRINT = 0.2, 0.1
LEAST_CHANGE = 1.5
_ROUGHNESS = np.array([[1, -2, 1], [-2, 4, -2], [1, -2, 1]], np.float32) / 6
# What is left of white noise in ink, and the median of |x| for a unit Gaussian.
_INK_GAIN, _MEDIAN_DEVIATION = 0.375, 0.6745


def shrunk_grey(image: Image, side: int) -> Image:
    """Grey pixels, at most `side` along the longer edge."""
    height, width = image.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return grey(image)
    size = np.array([max(round(width * scale), 1), max(round(height * scale), 1)])
    # Sampling and then halving costs a fifth of averaging by an odd factor.
    if scale != 0.5:
        image = cv2.resize(image, (2 * size).tolist())
    return cv2.resize(grey(image), size.tolist(), interpolation=cv2.INTER_AREA)


class Thumbnail:
    def __init__(self, frame: Frame) -> None:
        self._grey = shrunk_grey(frame.preview(), THUMBNAIL_SIDE)
        self.ink = ink(self._grey)

    @cached_property
    def _floor(self) -> Floats:
        return np.full_like(self.ink, max(LEAST_CHANGE, CHANGE * strength(self.ink)))

    def attend_to(self, print_mask: Image) -> None:
        """From now on, a change as small as a decimal point counts within the mask."""
        nearby = cv2.dilate(np.abs(self.ink), np.ones((15, 15), np.uint8))
        fine = np.maximum(CHANGE_IN_PRINT * nearby, LEAST_CHANGE)
        np.minimum(self._floor, fine, out=self._floor, where=print_mask > 0)

    @cached_property
    def roughness(self) -> float:
        """The noise in `ink` if all fine grain were noise. Compression hides some of it."""
        grain = cv2.filter2D(self._grey, cv2.CV_32F, _ROUGHNESS)
        return _INK_GAIN * _typical(grain)

    def noise(self, other: "Thumbnail") -> float:
        """The standard deviation of the noise in `ink`, judged with the help of another frame."""
        if other is self or other.ink.shape != self.ink.shape:
            return self.roughness
        return min(_typical(self.ink - other.ink) / 2**0.5, 3 * self.roughness)

    def distance(self, other: "Thumbnail", mask: Image) -> float:
        if other.ink.shape != self.ink.shape:
            return math.inf
        return cv2.norm(self.ink, other.ink, cv2.NORM_L2, mask)

    def changes(self, other: "Thumbnail") -> Image:
        """Where the two differ by more than noise and flicker."""
        if other.ink.shape != self.ink.shape:
            return np.ones(self.ink.shape, np.uint8)
        difference = self.ink - other.ink
        floor = other._floor
        if not (np.abs(difference) > floor).any():
            return np.zeros(self.ink.shape, np.uint8)
        spread = min(_typical(difference), 4 * other.roughness)
        # Faint print changes no pixel by much, but raises the energy of a whole patch.
        energy = cv2.blur(difference * difference, (15, 15))
        changed = (np.abs(difference) > floor + 5 * spread) | (energy > floor**2 + 3 * spread**2)
        return changed.astype(np.uint8)


def _typical(values: Floats) -> float:
    return float(np.median(np.abs(values[::5, ::5]))) / _MEDIAN_DEVIATION
