"""Put a ground behind a transparent picture, such that all that is drawn on it stands out."""

import cv2
import numpy as np

from gaze_reader.arrays import Image

# How well a ground hides ink falls by a factor of e with this many grey levels between them.
_HIDING_LEVELS = 20.0
_LEVELS = np.arange(256)


def flattened(rgba: Image) -> Image:
    """The BGR pixels of an RGBA picture."""
    pixels, alpha = cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR), cv2.extractChannel(rgba, 3)
    if alpha.min() == 255:
        return pixels
    ground = _ground(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), alpha)
    opacity = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
    cv2.multiply(pixels, opacity, pixels, 1 / 255)
    return cv2.addWeighted(pixels, 1, opacity, -ground / 255, ground, pixels)


def _ground(tones: Image, alpha: Image) -> int:
    """The grey furthest from the ink. Outlines count apart, or a photo outvotes its caption."""
    outlines = (cv2.erode(alpha, np.ones((3, 3), np.uint8)) < 255).view(np.uint8)
    shares = np.zeros(256)
    for mask in (None, outlines):
        counts = cv2.calcHist([tones, alpha], [0, 1], mask, [256, 256], [0, 256, 0, 256])
        ink = counts @ _LEVELS
        shares += ink / max(ink.sum(), 1)
    hidden = np.exp(-np.abs(_LEVELS[:, None] - _LEVELS) / _HIDING_LEVELS) @ shares
    return int(hidden.argmin())
