"""Where the text is: the detector run coarsely on everything, and finely only where it must."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.vision.lines import TextMap, trace_lines
from gaze_reader.vision.networks import Network, model_file
from gaze_reader.vision.pixels import grey, resized, stretched

STRIDE = 32
TILE, TILE_OVERLAP = 640, 32
COARSE_SIDE_AT_640 = 320
FINEST_SCALE = 1.5
MOST_MAP_PIXELS = 16_000_000
# Lines lower than this, in map pixels, lose their ends or run into their neighbours.
LEAST_LINE_HEIGHT = 13
CLOSE_UP_SHRINK = 0.4
FAINT_PROBABILITY = 0.15
FINE_PRINT = 1.8


class Detector:
    def __init__(self, models: str = "") -> None:
        self._network = Network(model_file("det", models))

    def text_map(self, image: Image, scale: float | None = None) -> TextMap:
        """Detect from `scale`, which suits the image's size by default, doubling it where needed.

        For a crop of a larger frame, pass that frame's `coarse_scale`.
        """
        whole = scale is None
        scale = scale or coarse_scale(image.shape)
        width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
        pixels = stretched(resized(image, width, height))
        probability = self._detect(pixels)
        if whole and not _has_ordinary_line(probability):
            probability = self._with_close_up(pixels, probability)
        while 2 * scale < FINEST_SCALE and 4 * probability.size < MOST_MAP_PIXELS:
            finer = self._refined(image, probability)
            if finer is None:
                break
            probability, scale = finer, 2 * scale
        return TextMap(probability, scale)

    def _with_close_up(self, pixels: Image, probability: Floats) -> Floats:
        """Add what shows from farther away: letters so large that they fill the picture."""
        height, width = probability.shape
        shrink = min(max(STRIDE / min(height, width), CLOSE_UP_SHRINK), 1)
        small = resized(pixels, math.ceil(width * shrink), math.ceil(height * shrink))
        paper = np.atleast_1d(np.median(small[[0, -1]], axis=(0, 1))).tolist()
        pad = STRIDE // 2
        framed = cv2.copyMakeBorder(small, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=paper)
        distant = self._detect(framed)[pad:-pad, pad:-pad]
        found = cv2.resize(_tall_lines(distant).astype(np.uint8), (width, height))
        return np.where(found, cv2.resize(distant, (width, height)), probability)

    def _refined(self, image: Image, coarse: Floats) -> Floats | None:
        """The map at twice the scale, detected again where it is in doubt; None if nowhere."""
        height, width = coarse.shape
        pixels = stretched(resized(image, 2 * width, 2 * height))
        settled = _tall_lines(coarse)
        hinted = (coarse > FAINT_PROBABILITY) | (_fine_print(pixels)[::2, ::2] > FINE_PRINT)
        doubtful = cv2.dilate((hinted & ~settled).astype(np.uint8), np.ones((11, 25), np.uint8))
        if not doubtful.any():
            return None
        probability = cv2.resize(np.where((doubtful > 0) & ~settled, 0, coarse), None, fx=2, fy=2)
        mask = cv2.resize(doubtful, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        settled = settled.repeat(2, axis=0).repeat(2, axis=1)
        for box in _boxes(mask):
            fine = _without_settled(self._detect(pixels[box]) * mask[box], settled[box])
            probability[box] = np.maximum(probability[box], fine)
        return probability

    def _detect(self, pixels: Image) -> Floats:
        height, width = pixels.shape[:2]
        probability = np.empty((height, width), np.float32)
        for rows, kept_rows in _tiles(height):
            for columns, kept_columns in _tiles(width):
                tile = self._detect_tile(pixels[rows, columns])
                probability[rows, columns][kept_rows, kept_columns] = tile[kept_rows, kept_columns]
        return probability

    def _detect_tile(self, pixels: Image) -> Floats:
        height, width = pixels.shape[:2]
        spare_rows, spare_columns = -height % STRIDE, -width % STRIDE
        top, left = spare_rows // 2, spare_columns // 2
        padded = cv2.copyMakeBorder(
            pixels, top, spare_rows - top, left, spare_columns - left, cv2.BORDER_REPLICATE
        )
        return self._network(padded)[0, top : top + height, left : left + width]


def coarse_scale(shape: tuple[int, ...]) -> float:
    """The scale of the first pass. Its cost grows with the square root of the image's area."""
    return min(COARSE_SIDE_AT_640 / math.sqrt(640 * max(shape[:2])), 2.0)


def _tiles(side: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping stretches that bound the network's memory, each with the part of it to keep."""
    count = math.ceil(side / TILE)
    for index in range(count):
        start, end = index * side // count, (index + 1) * side // count
        first = max(start - TILE_OVERLAP, 0)
        yield slice(first, end + TILE_OVERLAP), slice(start - first, end - first)


def _has_ordinary_line(probability: Floats) -> bool:
    """Whether some sure core is far from filling the picture's height."""
    stats = cv2.connectedComponentsWithStats((probability > 0.9).astype(np.uint8))[2][1:]
    thickness = stats[:, cv2.CC_STAT_AREA] / stats[:, cv2.CC_STAT_WIDTH]
    return bool(((thickness >= 2) & (thickness < len(probability) / 6)).any())


def _tall_lines(probability: Floats) -> Image:
    covered = np.zeros(probability.shape, np.uint8)
    for line in trace_lines(TextMap(probability, 1.0)):
        if line.height >= LEAST_LINE_HEIGHT:
            cv2.fillPoly(covered, [line.outline().round().astype(np.int32)], (1,))
    return covered > 0


def _without_settled(fine: Floats, settled: Image) -> Floats:
    """Drop the cores that lie mostly on lines already found: a crop sees only part of those."""
    _, labels = cv2.connectedComponents((fine > FAINT_PROBABILITY).astype(np.uint8))
    on_settled = np.bincount(labels.ravel(), settled.ravel()) > np.bincount(labels.ravel()) / 2
    return np.where(on_settled[np.asarray(labels, np.intp)], 0, fine)


def _fine_print(pixels: Image) -> Floats:
    """High along a row of thin upright strokes with quiet rows above and below it.

    Print about 6 to 14 pixels high looks so, and leaves no trace in a map of half the scale.
    """
    smooth, across = cv2.GaussianBlur(grey(pixels), (0, 0), 0.6), np.ones((1, 5), np.uint8)
    dark, light = (
        cv2.morphologyEx(smooth, op, across) for op in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    busy = cv2.blur(cv2.sqrt(cv2.max(dark, light).astype(np.float32)), (29, 5))
    above, below = (cv2.erode(busy, np.ones((9, 1), np.uint8), anchor=(0, row)) for row in (8, 0))
    return cv2.erode(busy - cv2.max(above, below), np.ones((1, 9), np.uint8))


def _boxes(mask: Image) -> Iterator[tuple[slice, slice]]:
    """Boxes that cover the mask and hardly overlap, grown to the sizes that the network takes."""
    covered = mask.copy()
    for _ in range(2):
        contours, _ = cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [cv2.boundingRect(contour) for contour in contours]
        for x, y, width, height in boxes:
            covered[y : y + height, x : x + width] = 1
    for x, y, width, height in boxes:
        yield _grown(y, height), _grown(x, width)


def _grown(start: int, size: int) -> slice:
    spare = -size % STRIDE
    first = max(start - spare // 2, 0)
    return slice(first, first + size + spare)
