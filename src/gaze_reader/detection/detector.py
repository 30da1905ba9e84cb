"""Where the text is: the detector run coarsely on everything, and finely only where it must."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.detection.phantoms import without_phantoms
from gaze_reader.detection.refinement import covered, refined, settled_lines
from gaze_reader.geometry.lines import SURE_SCORE, TextLine, TextMap, trace_lines
from gaze_reader.networks.session import STRIDE, Network, prepared_file
from gaze_reader.pixels import resized, stretched

TILE_WIDTH, TILE_AREA, TILE_OVERLAP = 640, 640 * 288, 32
COARSE_SIDE_AT_640 = 320
FINEST_SCALE = 1.5
MOST_MAP_PIXELS = 16_000_000
CLOSE_UP_SHRINK, CLOSE_UP_HEIGHT = 0.4, 0.25
# In pixels, and in heights.
TALLEST_CROP, WIDEST_CROP = 200, 20


class Detector:
    def __init__(self, models: str = "") -> None:
        self._network = Network(prepared_file("det", models))

    def lines(self, image: Image, zoom: float = 1.0) -> list[TextLine]:
        """The lines of a whole picture, which may be a crop that holds nothing but one."""
        lines = trace_lines(self.text_map(image, zoom=zoom))
        return _as_one_line(lines, *image.shape[1::-1]) or lines

    def text_map(self, image: Image, scale: float | None = None, zoom: float = 1.0) -> TextMap:
        """Detect from `scale`, which suits the image's size by default, doubling it where needed.

        For a crop of a larger frame, pass that frame's `coarse_scale`.
        """
        whole = scale is None
        scale = scale or zoom * coarse_scale(image.shape)
        width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
        pixels = stretched(resized(image, width, height))
        probability = self._detect(pixels)
        if whole and not _has_ordinary_line(probability):
            probability = self._with_close_up(pixels, probability)
        found = TextMap(probability, scale)
        # Every scale is searched, since the smallest print leaves no hint at the others.
        while 2 * scale < FINEST_SCALE and 4 * width * height < MOST_MAP_PIXELS:
            if probability.shape != (height, width):
                probability = cv2.resize(probability, (width, height))
            width, height, scale = 2 * width, 2 * height, 2 * scale
            finer = refined(probability, stretched(resized(image, width, height)), self._detect)
            if finer is not None:
                probability, found = finer, TextMap(finer, scale)
        return found

    def _with_close_up(self, pixels: Image, probability: Floats) -> Floats:
        """Add what shows from farther away: letters so large that they fill the picture."""
        height, width = probability.shape
        shrink = min(max(STRIDE / min(height, width), CLOSE_UP_SHRINK), 1)
        small = resized(pixels, math.ceil(width * shrink), math.ceil(height * shrink))
        paper = np.atleast_1d(np.median(small[[0, -1]], axis=(0, 1))).tolist()
        pad = STRIDE // 2
        framed = cv2.copyMakeBorder(small, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=paper)
        distant = self._detect(framed)[pad:-pad, pad:-pad]
        least_height = CLOSE_UP_HEIGHT * min(distant.shape)
        lines = settled_lines(distant)
        # Anything else is likely to be a paragraph, with its lines run together.
        kept = (line for line in lines if line.height > least_height or line.score >= SURE_SCORE)
        found = cv2.resize(covered(kept, distant.shape).view(np.uint8), (width, height))
        return np.where(found, cv2.resize(distant, (width, height)), probability)

    def _detect(self, pixels: Image) -> Floats:
        height, width = pixels.shape[:2]
        probability = np.empty((height, width), np.float32)
        for rows, kept_rows in _tiles(height, TILE_AREA // min(width, TILE_WIDTH)):
            for columns, kept_columns in _tiles(width, TILE_WIDTH):
                tile = self._detect_tile(pixels[rows, columns])
                probability[rows, columns][kept_rows, kept_columns] = tile[kept_rows, kept_columns]
        return without_phantoms(probability, pixels)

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


def _tiles(side: int, longest: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping stretches that bound the network's memory, each with the part of it to keep."""
    count = math.ceil(side / longest)
    for index in range(count):
        start, end = index * side // count, (index + 1) * side // count
        first = max(start - TILE_OVERLAP, 0)
        yield slice(first, end + TILE_OVERLAP), slice(start - first, end - first)


def _as_one_line(lines: list[TextLine], width: int, height: int) -> list[TextLine]:
    """The picture's own frame, if one level line fills it, or if it is small and shows none."""
    sure = [line for line in lines if line.score >= SURE_SCORE]
    if len(sure) == 1:
        across, down = np.abs(sure[0].spine[-1] - sure[0].spine[0])
        is_crop = sure[0].height > 0.7 * height and across > 0.85 * width and down < height / 4
    else:
        is_crop = not sure and height <= min(TALLEST_CROP, width) and width < WIDEST_CROP * height
    spine = np.array([[0, height / 2], [width, height / 2]]) - 0.5
    score = sure[0].score if sure else 0.0
    return [TextLine(spine, np.full(2, float(height)), score)] if is_crop else []


def _has_ordinary_line(probability: Floats) -> bool:
    """Whether some sure core is far from filling the picture's height."""
    stats = cv2.connectedComponentsWithStats((probability > 0.9).astype(np.uint8))[2][1:]
    thickness = stats[:, cv2.CC_STAT_AREA] / stats[:, cv2.CC_STAT_WIDTH]
    return bool(((thickness >= 2) & (thickness < len(probability) / 6)).any())
