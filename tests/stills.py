"""Still pictures of text, and what a reader makes of them."""

from functools import cache

import cv2
import numpy as np

from gaze_reader.reading.events import Word
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import Reader
from gaze_reader.sim.page import PAPER, render_page


@cache
def reader_with(**options):
    return Reader(ReadingOptions(**options))


def read_words(image, **options):
    return [e for e in reader_with(**options).read_image(image) if isinstance(e, Word)]


def read_texts(image, **options):
    return [word.text for word in read_words(image, **options)]


def collage(width, height, *pieces):
    """Pieces are (text, left, top, letter size)."""
    page = np.full((height, width), PAPER, np.uint8)
    for text, left, top, size in pieces:
        piece = render_page(text, size, margin=0.1)
        page[top : top + piece.shape[0], left : left + piece.shape[1]] = piece
    return page


def turned(image, degrees):
    pad = image.shape[1] // 4
    image = cv2.copyMakeBorder(image, pad, pad, pad // 2, pad // 2, cv2.BORDER_REPLICATE)
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)
    return cv2.warpAffine(image, turn, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
