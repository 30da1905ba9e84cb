"""Straight strips of pixels cut along lines of text."""

from typing import Protocol

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.pixels import grey, percentiles, resized

TALLEST_STRIP = 96
WIDEST_STRIP = 30_000


class Located(Protocol):
    """Pixels, and where the coordinates that lines are given in fall among them."""

    @property
    def image(self) -> Image: ...

    def locate(self, points: Points) -> Points: ...


def cut_strip(
    view: Located, line: TextLine, start: float, end: float, grow: float = 1.0, rows: int = 0
) -> Image:
    """The band between two arc lengths, `grow` times its height, as a straight strip.

    It is `rows` high, or by default as fine as the image.
    """
    patch, grid = _sampling(view, line, start, end, grow, rows)
    return cv2.remap(patch, grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def stroke_energy(
    view: Located, line: TextLine, start: float, end: float, grow: float, rows: int
) -> Floats:
    """How much each pixel of such a strip looks like the side of an upright stroke."""
    patch, grid = _sampling(view, line, start, end, grow, rows)
    strip = cv2.remap(grey(patch), grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    smooth = cv2.GaussianBlur(strip.astype(np.float32), (0, 0), rows / 60)
    return np.abs(cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1))


def _sampling(
    view: Located, line: TextLine, start: float, end: float, grow: float, rows: int
) -> tuple[Image, Points]:
    """The pixels around a strip, and where each of the strip's own lies among them."""
    middle = (start + end) / 2
    top, bottom = view.locate(np.array([line.at(middle, -grow / 2), line.at(middle, grow / 2)]))
    image_rows = np.hypot(*(bottom - top))
    aspect = (end - start) / (line.height * grow)
    # Small print is sampled finely at once, since a second interpolation would blur it.
    height = rows or int(np.clip(image_rows, 48, TALLEST_STRIP))
    width = int(np.clip(round(height * aspect), 2, WIDEST_STRIP))
    along = start + (np.arange(width) + 0.5) * (end - start) / width
    tops, bottoms = (view.locate(line.at(along, side * grow / 2)) for side in (-1, 1))
    patch, (tops, bottoms) = _patch(view.image, np.array([tops, bottoms]), image_rows / height)
    shares = ((np.arange(height, dtype=np.float32) + 0.5) / height)[:, None]
    return patch, (tops.ravel() + shares * (bottoms - tops).ravel()).reshape(height, width, 2)


def _patch(image: Image, border: Points, step: float) -> tuple[Image, Points]:
    """The pixels around `border`, shrunk if samples are `step` apart, and the border in them."""
    size, (x, y) = np.array(image.shape[1::-1]), border.T
    low = np.clip(np.floor([x.min(), y.min()]) - 2, 0, size - 1).astype(int)
    high = np.clip(np.ceil([x.max(), y.max()]) + 3, low + 1, size).astype(int)
    patch, border = image[low[1] : high[1], low[0] : high[0]], border - low
    if step > 1.5:
        small = np.maximum((high - low) / step, 1).astype(int)
        patch, border = resized(patch, *small), (border + 0.5) * small / (high - low) - 0.5
    return patch, border.astype(np.float32)


def shows(view: Located, points: Points) -> Floats:
    """Which of (n, 2) points are inside the image."""
    x, y = view.locate(points).T
    height, width = view.image.shape[:2]
    return (x >= -0.5) & (x <= width - 0.5) & (y >= -0.5) & (y <= height - 0.5)


def runs_off_image(view: Located, line: TextLine, start: float, end: float) -> bool:
    """Whether print between two arc lengths is too near the edge to show a space beyond it."""
    return not shows(view, line.at([start - line.height / 10, end + line.height / 10])).all()


def noise_ratio(view: Located, line: TextLine, start: float, end: float) -> float:
    """The sensor's noise over the print's contrast, in the image's own pixels."""
    corners = view.locate(line.outline_between(start, end))
    left, top = np.maximum(corners.min(axis=0), 0).astype(int)
    right, bottom = np.maximum(corners.max(axis=0), 0).astype(int)
    patch = view.image[top:bottom, left:right]
    if min(patch.shape[:2]) < 5:
        return 0.0
    pixels = grey(patch).astype(np.float32)
    second = np.array([1, -2, 1], np.float32)
    # This filter multiplies white noise by 6, and the median ignores the letters' corners.
    (noise,) = percentiles(np.abs(cv2.sepFilter2D(pixels, -1, second, second))[::2], 50) / (
        6 * 0.6745
    )
    dark, light = percentiles(cv2.blur(pixels, (3, 3))[::2, ::2], 2, 98)
    return float(noise / max(light - dark, 1))
