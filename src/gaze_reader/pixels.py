"""Small operations on pixels that detection and recognition share."""

from collections.abc import Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image

MOST_CLIPPED = 24


def grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image


def resized(image: Image, width: int, height: int) -> Image:
    """Averages along an axis that shrinks and interpolates along one that grows."""
    shrunk = (min(width, image.shape[1]), min(height, image.shape[0]))
    if shrunk != (image.shape[1], image.shape[0]):
        image = cv2.resize(image, shrunk, interpolation=cv2.INTER_AREA)
    if shrunk != (width, height):
        image = cv2.resize(image, (width, height), interpolation=cv2.INTER_CUBIC)
    return image


def blobs(mask: Image) -> Iterator[tuple[tuple[slice, slice], Image]]:
    """The box around each connected part of a mask, and which of the box's pixels are in it."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for contour in contours:
        left, top, width, height = cv2.boundingRect(contour)
        box, inside = np.s_[top : top + height, left : left + width], np.zeros((height, width), "B")
        cv2.drawContours(inside, [contour], 0, (1,), cv2.FILLED, offset=(-left, -top))
        yield box, inside.view(bool) & mask[box]


def percentiles(values: Floats, *ranks: float) -> Floats:
    """The nearest ranks, which on small arrays take a tenth of the time of np.percentile."""
    return np.sort(values, axis=None)[[round(rank / 100 * (values.size - 1)) for rank in ranks]]


def stretched(image: Image, most_gain: float = 12.0) -> Image:
    """Spread a dim or washed-out image over the range that the networks were trained on."""
    counts = cv2.calcHist([image.reshape(len(image), -1)], [0], None, [256], [0, 256])
    # Few enough are clipped that one small word on a blank wall still sets the range.
    clipped = min(0.002 * image.size, MOST_CLIPPED)
    dark, light = np.searchsorted(np.cumsum(counts), [clipped, image.size - clipped])
    gain = min(160 / max(light - dark, 1), most_gain)
    if gain <= 1:
        return image
    levels = (np.arange(256) - (dark + light) / 2) * gain + 128
    return cv2.LUT(image, np.clip(levels, 0, 255).astype(np.uint8))


def letter_count(strip: Image) -> float:
    """About how many letters would fill a strip. In any font, a row crosses 2.4 edges for each."""
    rows, width = strip.shape[:2]
    sharp = grey(strip[rows * 2 // 5 : rows * 3 // 5 + 1]).astype(np.float32)
    middle = cv2.GaussianBlur(sharp, (0, 0), rows / 48)
    dark, light = percentiles(middle[::2, ::2], 5, 95)
    edges = np.abs(np.diff(middle, axis=1)).sum(axis=1).mean() / max(light - dark, 1)
    return float(np.clip(edges / 2.4, 1.6 * width / rows, 3.2 * width / rows))


def dark_on_light(strip: Image) -> Image:
    """A grey strip of text with dark ink. Its top and bottom rows are taken to be paper."""
    pixels = grey(strip)
    return pixels if np.median(pixels[[0, -1]]) >= pixels.mean() else cv2.bitwise_not(pixels)
