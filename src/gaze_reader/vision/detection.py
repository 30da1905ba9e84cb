"""Where the text is: the detector run coarsely on everything, and finely only where it must."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.vision.lines import SURE_SCORE, TextLine, TextMap, trace_lines
from gaze_reader.vision.networks import Network, model_file
from gaze_reader.vision.pixels import grey, resized, stretched

STRIDE = 32
TILE, TILE_OVERLAP = 640, 32
COARSE_SIDE_AT_640 = 320
FINEST_SCALE = 1.5
MOST_MAP_PIXELS = 16_000_000
# Lines lower than this, in map pixels, lose their ends or run into their neighbours.
LEAST_LINE_HEIGHT = 13
CLOSE_UP_SHRINK, LEAST_CLOSE_UP_HEIGHT = 0.4, 28
# A fainter core may be a face seen from afar, or several lines run together.
SETTLED_SCORE = 0.75
FAINT_PROBABILITY = 0.15
FINE_PRINT = 1.8
TALLEST_CROP = 200


class Detector:
    def __init__(self, models: str = "") -> None:
        self._network = Network(model_file("det", models))

    def lines(self, image: Image) -> list[TextLine]:
        """The lines of a whole picture, which may be a crop that holds nothing but one."""
        lines = trace_lines(self.text_map(image))
        return _as_one_line(lines, *image.shape[1::-1]) or lines

    def text_map(self, image: Image, scale: float | None = None) -> TextMap:
        """Detect from `scale`, which suits the image's size by default, doubling it where needed.

        For a crop of a larger frame, pass that frame's `coarse_scale`.
        """
        whole = scale is None
        scale = scale or coarse_scale(image.shape)
        width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
        pixels = stretched(resized(image, width, height))
        coarse = self._detect(pixels)
        if not whole or _has_ordinary_line(coarse):
            return self._refined_fully(image, coarse, scale)
        distant = self._from_afar(pixels)
        huge = _settled(distant, LEAST_CLOSE_UP_HEIGHT)
        # Near by, huge letters leave only fragments. From afar, a whole scene may pass for one.
        near = self._refined_fully(image, _without(coarse, huge, most_share=0.1), scale)
        distant = cv2.resize(distant * huge, near.probability.shape[::-1])
        distant = _without(distant, near.probability > SURE_SCORE, most_share=0)
        return TextMap(np.maximum(near.probability, distant), near.scale)

    def _from_afar(self, pixels: Image) -> Floats:
        """The map as seen from farther away, for letters so large that they fill the picture."""
        height, width = pixels.shape[:2]
        shrink = min(max(STRIDE / min(height, width), CLOSE_UP_SHRINK), 1)
        small = resized(pixels, math.ceil(width * shrink), math.ceil(height * shrink))
        paper = np.atleast_1d(np.median(small[[0, -1]], axis=(0, 1))).tolist()
        pad = STRIDE // 2
        framed = cv2.copyMakeBorder(small, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=paper)
        return cv2.resize(self._detect(framed)[pad:-pad, pad:-pad], (width, height))

    def _refined_fully(self, image: Image, probability: Floats, scale: float) -> TextMap:
        while 2 * scale < FINEST_SCALE and 4 * probability.size < MOST_MAP_PIXELS:
            finer = self._refined(image, probability)
            if finer is None:
                break
            probability, scale = finer, 2 * scale
        return TextMap(probability, scale)

    def _refined(self, image: Image, coarse: Floats) -> Floats | None:
        """The map at twice the scale, detected again where it is in doubt; None if nowhere."""
        height, width = coarse.shape
        pixels = stretched(resized(image, 2 * width, 2 * height))
        settled = _settled(coarse, LEAST_LINE_HEIGHT)
        hinted = (coarse > FAINT_PROBABILITY) | (_fine_print(pixels)[::2, ::2] > FINE_PRINT)
        doubtful = cv2.dilate((hinted & ~settled).astype(np.uint8), np.ones((11, 25), np.uint8))
        if not doubtful.any():
            return None
        probability = cv2.resize(np.where((doubtful > 0) & ~settled, 0, coarse), None, fx=2, fy=2)
        mask = cv2.resize(doubtful, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        settled = settled.repeat(2, axis=0).repeat(2, axis=1)
        for box in _boxes(mask):
            fine = _without(self._detect(pixels[box]) * mask[box], settled[box], most_share=0.5)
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


def _as_one_line(lines: list[TextLine], width: int, height: int) -> list[TextLine]:
    """The picture's own frame, if one level line fills it, or if it is small and shows none."""
    sure = [line for line in lines if line.score >= SURE_SCORE]
    if len(sure) == 1:
        across, down = np.abs(sure[0].spine[-1] - sure[0].spine[0])
        is_crop = sure[0].height > 0.7 * height and across > 0.85 * width and down < height / 4
    else:
        is_crop = not sure and height <= min(TALLEST_CROP, width)
    spine = np.array([[0, height / 2], [width, height / 2]]) - 0.5
    score = sure[0].score if sure else 0.0
    return [TextLine(spine, np.full(2, float(height)), score)] if is_crop else []


def _has_ordinary_line(probability: Floats) -> bool:
    """Whether some sure core is far from filling the picture's height."""
    stats = cv2.connectedComponentsWithStats((probability > 0.9).astype(np.uint8))[2][1:]
    thickness = stats[:, cv2.CC_STAT_AREA] / stats[:, cv2.CC_STAT_WIDTH]
    return bool(((thickness >= 2) & (thickness < len(probability) / 6)).any())


def _settled(probability: Floats, least_height: float) -> Image:
    """The places covered by lines that a finer look would not improve."""
    covered = np.zeros(probability.shape, np.uint8)
    for line in trace_lines(TextMap(probability, 1.0)):
        if line.height >= least_height and line.score >= SETTLED_SCORE:
            cv2.fillPoly(covered, [line.outline().round().astype(np.int32)], (1,))
    return covered > 0


def _without(probability: Floats, known: Image, most_share: float) -> Floats:
    """Drop the cores that have more than `most_share` of their area on lines already `known`."""
    _, labels = cv2.connectedComponents((probability > FAINT_PROBABILITY).astype(np.uint8))
    on_known = np.bincount(labels.ravel(), known.ravel()) > most_share * np.bincount(labels.ravel())
    return np.where(on_known[np.asarray(labels, np.intp)], 0, probability)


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
