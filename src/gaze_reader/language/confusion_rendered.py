"""The default confusion matrix, from how much rendered letters overlap."""

from functools import cache
from string import ascii_lowercase

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gaze_reader.arrays import Floats
from gaze_reader.fonts import sans_font
from gaze_reader.language.confusion import LetterConfusion

_SIZE_PX = 32
_BLUR_PX = 1.0
_SHIFTS_PX = [(down, right) for down in range(-6, 7, 2) for right in range(-4, 5)]
# Norming studies show letters at threshold, where about half are named rightly. This gives that.
_NATS_PER_DISTANCE = 6.3


@cache
def rendered_confusion() -> LetterConfusion:
    """P(b | a) falls exponentially with the distance between the best-aligned images of a and b."""
    font = sans_font(_SIZE_PX)
    glyphs = np.array([_glyph(letter, font) for letter in ascii_lowercase])
    overlaps = [
        np.tensordot(glyphs, np.roll(glyphs, shift, axis=(1, 2)), axes=([1, 2], [1, 2]))
        for shift in _SHIFTS_PX
    ]
    distance = np.sqrt(np.clip(1 - np.max(overlaps, axis=0), 0, None))
    likeness = np.exp(-_NATS_PER_DISTANCE * distance)
    return LetterConfusion(ascii_lowercase, likeness / likeness.sum(axis=1, keepdims=True))


def _glyph(letter: str, font: ImageFont.FreeTypeFont) -> Floats:
    image = Image.new("L", (48, 48))
    ImageDraw.Draw(image).text((24, 33), letter, fill=255, font=font, anchor="ms")
    blurred = cv2.GaussianBlur(np.asarray(image, dtype=float), (0, 0), _BLUR_PX)
    return blurred / np.linalg.norm(blurred)
