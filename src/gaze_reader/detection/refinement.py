"""Double the scale of a text map, running the detector again only where the map is in doubt."""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.lines import SURE_SCORE, TextLine, TextMap, trace_lines
from gaze_reader.networks.session import STRIDE
from gaze_reader.pixels import blobs, grey

# Lines lower than this, in map pixels, lose their ends or run into their neighbours.
LEAST_LINE_HEIGHT = 13
# A huge line may be a face, a poster or a whole room, with real print so many times lower in it.
HUGE_LINE_HEIGHT, LOWER = 36, 6
# A fainter core may be several lines run together.
SETTLED_SCORE = 0.75
FAINT_PROBABILITY = 0.15
# With less around it, the detector misses a word or finds only part of it.
LEAST_SIDE = 2 * STRIDE
# Square roots in sixteenths keep the search for fine print in bytes.
ROOTS = (16 * np.sqrt(np.arange(256))).round().astype(np.uint8)
FINE_PRINT = 28


def refined(coarse: Floats, pixels: Image, detect: Callable[[Image], Floats]) -> Floats | None:
    """The map of `pixels`, which are twice as fine as `coarse`; None if nothing is in doubt."""
    lines = [line for line in settled_lines(coarse) if not _may_be_a_paragraph(line)]
    huge_lines = [line for line in lines if line.height >= HUGE_LINE_HEIGHT]
    huge = covered(huge_lines, coarse.shape)
    settled = covered((line for line in lines if line not in huge_lines), coarse.shape)
    hinted = (coarse > FAINT_PROBABILITY) & ~huge | (_fine_print(pixels) > FINE_PRINT)
    doubtful = cv2.dilate((hinted & ~settled).view(np.uint8), np.ones((11, 25), np.uint8)) > 0
    if not doubtful.any():
        return None
    kept = cv2.resize(np.where(doubtful & ~settled & ~huge, 0, coarse), None, fx=2, fy=2)
    # Only a huge line has to be weighed against what the finer look finds in it.
    contested = (huge & doubtful).any()
    fine = np.zeros_like(kept) if contested else kept
    in_doubt, known = _doubled(doubtful), _doubled(settled)
    for box in _boxes(in_doubt):
        found = detect(pixels[box]) * in_doubt[box]
        _drop_cores(found, known[box], most_share=0.5)
        np.maximum(fine[box], found, out=fine[box])
    if contested:
        inner = (line for line in trace_lines(TextMap(fine, 2)) if _lies_within(line, huge_lines))
        small_print = covered(inner, coarse.shape)
        _drop_cores(kept, _doubled(huge & small_print & ~settled), most_share=0)
        _drop_cores(fine, _doubled(huge & ~small_print), most_share=0.5)
        np.maximum(kept, fine, out=kept)
    return kept


def settled_lines(probability: Floats) -> list[TextLine]:
    """The lines that a finer look would not improve."""
    return [
        line
        for line in trace_lines(TextMap(probability, 1.0))
        if line.height >= LEAST_LINE_HEIGHT and line.score >= SETTLED_SCORE
    ]


def covered(lines: Iterable[TextLine], shape: tuple[int, ...]) -> Image:
    mask = np.zeros(shape, np.uint8)
    for line in lines:
        cv2.fillPoly(mask, [line.outline().round().astype(np.int32)], (1,))
    return mask.view(bool)


def _may_be_a_paragraph(line: TextLine) -> bool:
    return line.score < SURE_SCORE and line.length / 2 < line.height < 2 * HUGE_LINE_HEIGHT


def _lies_within(line: TextLine, huge_lines: list[TextLine]) -> bool:
    """Whether it is sure print in one of them, and too low to be a part of that one's letters."""
    middle = line.at(line.length / 2).tolist()
    return (line.score >= SURE_SCORE and line.length > 3 * line.height) and any(
        huge.height > LOWER * line.height
        and cv2.pointPolygonTest(huge.outline().astype(np.float32), middle, False) > 0
        for huge in huge_lines
    )


def _doubled(mask: Image) -> Image:
    pixels = cv2.resize(mask.view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    return pixels.view(bool)


def _drop_cores(probability: Floats, known: Image, most_share: float) -> None:
    """Erase the cores that have more than `most_share` of their area on what is `known`."""
    for box, core in blobs(probability > FAINT_PROBABILITY):
        if np.count_nonzero(core & known[box]) > most_share * np.count_nonzero(core):
            probability[box][core] = 0


def _fine_print(pixels: Image) -> Image:
    """High along a row of thin upright strokes with quiet rows above and below it.

    Print about 6 to 14 pixels high looks so, and leaves no trace in a map of half the scale,
    which is the scale of the result.
    """
    smooth, across = cv2.GaussianBlur(grey(pixels), (0, 0), 0.6), np.ones((1, 5), np.uint8)
    dark, light = (
        cv2.morphologyEx(smooth, op, across) for op in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    busy = cv2.blur(cv2.LUT(cv2.max(dark, light), ROOTS), (29, 5))
    above, below = (cv2.erode(busy, np.ones((9, 1), np.uint8), anchor=(0, row)) for row in (8, 0))
    standing_out = cv2.subtract(busy[::2], cv2.max(above[::2], below[::2]))
    return cv2.erode(standing_out, np.ones((1, 9), np.uint8))[:, ::2]


def _boxes(mask: Image) -> Iterator[tuple[slice, slice]]:
    """Boxes that cover the mask and hardly overlap, grown to the sizes that the network takes."""
    filled = mask.astype(np.uint8)
    for _ in range(2):
        contours, _ = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [cv2.boundingRect(contour) for contour in contours]
        for x, y, width, height in boxes:
            filled[y : y + height, x : x + width] = 1
    for x, y, width, height in boxes:
        yield _grown(y, height), _grown(x, width)


def _grown(start: int, size: int) -> slice:
    spare = max(-size % STRIDE, LEAST_SIDE - size)
    first = max(start - spare // 2, 0)
    return slice(first, first + size + spare)
