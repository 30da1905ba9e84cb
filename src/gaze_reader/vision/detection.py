"""Where the text is: the detector run coarsely on everything, and finely only where it must."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.vision.lines import TextMap, trace_lines
from gaze_reader.vision.networks import Network, model_file
from gaze_reader.vision.pixels import resized, stretched

STRIDE = 32
TILE, TILE_OVERLAP = 640, 32
COARSE_SIDE_AT_640 = 320
# Lines lower than this, in map pixels, lose their ends or run into their neighbours.
LEAST_LINE_HEIGHT = 14
FAINT_PROBABILITY = 0.15
MOST_MAP_PIXELS = 8_000_000

Box = tuple[int, int, int, int]


class Detector:
    def __init__(self, models: str = "") -> None:
        self._network = Network(model_file("det", models))

    def text_map(self, image: Image, scale: float | None = None) -> TextMap:
        """Detect from `scale`, which suits the image's size by default, doubling it where needed.

        For a crop of a larger frame, pass that frame's `coarse_scale`.
        """
        height, width = image.shape[:2]
        scale = scale or coarse_scale(image.shape)
        found = TextMap(self._detect(image, _scaled(width, scale), _scaled(height, scale)), scale)
        while found.scale < 0.75 and 4 * found.probability.size < MOST_MAP_PIXELS:
            boxes = _doubtful_boxes(found)
            if not boxes:
                break
            found = self._refine(image, found, boxes)
        return found

    def _refine(self, image: Image, coarse: TextMap, boxes: list[Box]) -> TextMap:
        probability = cv2.resize(coarse.probability, None, fx=2, fy=2)
        for box in boxes:
            left, top, right, bottom = (round(edge / coarse.scale) for edge in box)
            target = probability[2 * box[1] : 2 * box[3], 2 * box[0] : 2 * box[2]]
            target[:] = self._detect(image[top:bottom, left:right], *target.shape[::-1])
        return TextMap(probability, 2 * coarse.scale)

    def _detect(self, image: Image, width: int, height: int) -> Floats:
        pixels = stretched(resized(image, width, height))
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


def _scaled(side: int, scale: float) -> int:
    return max(round(side * scale), 1)


def _tiles(side: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping stretches that bound the network's memory, each with the part of it to keep."""
    count = math.ceil(side / TILE)
    for index in range(count):
        start, end = index * side // count, (index + 1) * side // count
        first = max(start - TILE_OVERLAP, 0)
        yield slice(first, end + TILE_OVERLAP), slice(start - first, end - first)


def _doubtful_boxes(found: TextMap) -> list[Box]:
    """Boxes, in map pixels, around small lines and faint marks that are no line."""
    doubtful: Image = (found.probability > FAINT_PROBABILITY).astype(np.uint8)
    for line in trace_lines(TextMap(found.probability, 1.0)):
        if line.height >= LEAST_LINE_HEIGHT:
            cv2.fillPoly(doubtful, [line.outline().round().astype(np.int32)], 0)
    doubtful = cv2.dilate(doubtful, np.ones((13, 33), np.uint8))
    # A box that cut through a line would leave a seam in it.
    cores = cv2.dilate((found.probability > 0.5).astype(np.uint8), np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(doubtful | cores)
    return [(x, y, x + w, y + h) for x, y, w, h, _ in stats[np.unique(labels[doubtful > 0])]]
