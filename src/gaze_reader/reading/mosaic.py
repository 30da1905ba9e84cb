"""All that has been seen of a scene, stitched together: its ink, and where its text is."""

import math
from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.detection.detector import Detector, coarse_scale
from gaze_reader.detection.order import reading_order
from gaze_reader.geometry.kinematics import rolled
from gaze_reader.geometry.lines import CORE_PROBABILITY, TextLine, TextMap, trace_lines
from gaze_reader.reading.chart import Chart, Grid, Sheet, smooth_grid
from gaze_reader.reading.view import View

# In working pixels. Ground this near a view's edge is detected again from a better view.
RIM, LEAST_GAIN = 24, 8
CONTEXT = 40
CELL = 8
LEAST_DENSITY = 0.1
# The text map is the largest sheet, so it holds probabilities as bytes.
CERTAIN = 255
CORE = CERTAIN * CORE_PROBABILITY
# A fine map is pasted so many rows at a time, which bounds the memory that its grids take.
BAND_ROWS = 256

Box = tuple[int, int, int, int]


class Mosaic:
    """`depth` is how far inside a view each place was when it was detected; 0 is never seen."""

    def __init__(self, first: View, camera_roll: float) -> None:
        self.chart = first.chart = Chart(first.small_camera.fx)
        first.placement = rolled(camera_roll).T
        self.placements: list[Floats] = []
        self.ink, self.text = Sheet(np.float32), Sheet(np.uint8)
        self.grey, self.depth = Sheet(np.uint8), Sheet(np.uint8)
        self._quarter_turns = round(camera_roll / (math.pi / 2))

    @cached_property
    def rows(self) -> list[list[TextLine]]:
        """The lines on the chart, in reading order."""
        lines = trace_lines(TextMap(self.text.pixels, self.text.scale, CERTAIN))
        shift = self.text.origin / self.text.scale + 0.5 - 0.5 / self.text.scale
        return reading_order([TextLine(ln.spine + shift, ln.heights, ln.score) for ln in lines])

    @property
    def lines(self) -> list[TextLine]:
        return [line for row in self.rows for line in row]

    def seen(self, points: Points) -> Floats:
        return self.depth.at(points) > 0

    def has_text_along(self, band: TextLine) -> bool:
        cores = self.text.at(band.at(np.linspace(0, band.length, 12))) > CORE
        return bool(cores.mean() > 0.3)

    def known(self, grid: Grid) -> Image:
        return (self.depth.render(grid, cv2.INTER_NEAREST) > 0).astype(np.uint8)

    def text_mask(self, grid: Grid) -> Image:
        cores = (self.text.render(grid, cv2.INTER_NEAREST) > CORE).astype(np.uint8)
        return cv2.dilate(cores, np.ones((15, 15), np.uint8))

    def absorb(self, view: View, changed: Image, detector: Detector) -> int:
        """Detect text where `view` shows new or `changed` ground. Returns the crops detected."""
        height, width = view.grey.shape
        old = self.depth.render(view.grid(), cv2.INTER_NEAREST)
        depth = _depth((0, 0, width, height), width, height)
        wanted = (old < RIM) & (depth > old.astype(np.int16) + LEAST_GAIN)
        changed = self._with_whole_lines(view, changed)
        detections = 0
        for box in self._boxes(view, wanted.astype(np.uint8) | changed):
            text = self._detect(view, box, detector)
            self._paste(view, box, changed, text)
            detections += text is not None
            self.__dict__.pop("rows", None)
        if wanted.mean() > 0.1:
            self.placements.append(view.placement)
        return detections

    def _with_whole_lines(self, view: View, changed: Image) -> Image:
        """A line is detected as one thing, so a change to part of it is a change to all of it."""
        if not changed.any():
            return changed
        # Scattered specks are leaves, traffic or parallax; new print changes a whole patch.
        patches = (cv2.blur(changed * 255, (21, 11)) > 255 * LEAST_DENSITY).astype(np.uint8)
        grown = cv2.dilate(patches, np.ones((17, 17), np.uint8))
        for line in self.lines:
            if touches(view, line, changed):
                outline = view.locate(line.outline()) * view.scale
                cv2.fillPoly(grown, [np.rint(outline).astype(np.int32)], 1)
        return grown

    def _boxes(self, view: View, wanted: Image) -> list[Box]:
        if not wanted.any():
            return []
        height, width = wanted.shape
        tallest = max((line.height for line in self.lines), default=0)
        margin = round(min(max(CONTEXT, tallest), height))
        cells = cv2.dilate(wanted, np.ones((CELL, CELL), np.uint8), anchor=(0, 0))[::CELL, ::CELL]
        boxes = np.array(_cover(np.argwhere(cells)[:, ::-1] * CELL, margin))
        return [tuple(box) for box in np.clip(boxes, 0, (width, height, width, height)).tolist()]

    def _detect(self, view: View, box: Box, detector: Detector) -> TextMap | None:
        """The map of a box, or None for a blank one."""
        left, top, right, bottom = box
        if np.abs(view.ink[top:bottom, left:right]).max() < max(2.0, 6 * view.noise):
            return None
        left, top, right, bottom = (round(edge / view.scale) for edge in box)
        upright = np.rot90(view.image[top:bottom, left:right], -self._quarter_turns)
        found = detector.text_map(np.ascontiguousarray(upright), coarse_scale(view.image.shape))
        levels = np.rot90(
            cv2.convertScaleAbs(found.probability, alpha=CERTAIN), self._quarter_turns
        )
        return TextMap(np.ascontiguousarray(levels), found.scale / view.scale, CERTAIN)

    def _paste(self, view: View, box: Box, changed: Image, text: TextMap | None) -> None:
        """Each place keeps what the view that had it furthest from an edge made of it."""
        height, width = view.grey.shape
        border = view.border(box)
        depth = _depth(box, width, height)
        priority = depth
        if changed[box[1] : box[3], box[0] : box[2]].any():
            # What is around a change may have shifted too, and old and new must not meet in a line.
            renewed = cv2.erode((depth > 0).astype(np.uint8), np.ones((CONTEXT, CONTEXT), np.uint8))
            priority = np.where(renewed, np.uint8(255), depth)

        if text:
            self.text.refine(text.scale)
        bands = list(self._bands(self.depth, view, border, priority))
        text_bands = self._bands(self.text, view, border, priority)
        for rows, grid, better in bands if self.text.scale == 1 else text_bands:
            found = _sampled(text.probability, _within(box, grid, text)) if text else 0
            np.copyto(self.text.window(border)[0][rows], found, where=better)
        for sheet, image in ((self.ink, view.ink), (self.grey, view.grey), (self.depth, depth)):
            for rows, grid, better in bands:
                np.copyto(sheet.window(border)[0][rows], _sampled(image, grid), where=better)

    def _bands(
        self, sheet: Sheet, view: View, border: Points, priority: Image
    ) -> Iterator[tuple[slice, Grid, Image]]:
        """Rows of the sheet's window, where they lie in the view, and where the view wins."""
        part, (left, first) = sheet.window(border)
        height, width = part.shape
        for top in range(0, height, BAND_ROWS):
            size = width, min(BAND_ROWS, height - top)

            def on_chart(at: Points, top: int = top) -> Points:
                return (at + (left, first + top)) / sheet.scale

            old = self.depth.render(smooth_grid(*size, on_chart), cv2.INTER_NEAREST)
            grid = smooth_grid(*size, lambda at: view.small_camera.pixels(view.rays(on_chart(at))))
            new = cv2.remap(priority, *grid, cv2.INTER_NEAREST)
            yield slice(top, top + BAND_ROWS), grid, (new > 0) & (new >= old)


def touches(view: View, line: TextLine, mask: Image) -> bool:
    """Whether `mask`, in the view's working pixels, marks any of the print on `line`."""
    outline = np.rint(view.locate(line.outline(0.7)) * view.scale).astype(np.int32)
    low = np.maximum(outline.min(axis=0), 0)
    right, bottom = np.maximum(outline.max(axis=0) + 1, 0)
    part = mask[low[1] : bottom, low[0] : right]
    return bool(part.any() and (part & cv2.fillPoly(np.zeros_like(part), [outline - low], 1)).any())


def _cover(cells: Points, margin: int, splits: int = 2) -> list[Box]:
    """Boxes around the cells with a margin: one, or more where that leaves out much."""
    size = CELL + 2 * margin
    least, halves = 0.7 * np.prod(np.ptp(cells, axis=0) + size), []
    for axis in (0, 1) if splits and len(cells) > 1 else ():
        ordered = cells[np.argsort(cells[:, axis], kind="stable")]
        before, after = (
            np.prod(np.maximum.accumulate(run) - np.minimum.accumulate(run) + size, axis=1)
            for run in (ordered, ordered[::-1])
        )
        areas = before[:-1] + after[-2::-1]
        if areas.min() < least:
            least, halves = areas.min(), np.split(ordered, [int(areas.argmin()) + 1])
    if halves:
        return [box for half in halves for box in _cover(half, margin, splits - 1)]
    (left, top), (right, bottom) = cells.min(axis=0) - margin, cells.max(axis=0) + CELL + margin
    return [(left, top, right, bottom)]


def _within(box: Box, grid: Grid, text: TextMap) -> Grid:
    """Working pixels as places in the map of a box."""
    (across, down), (rows, columns) = grid, text.probability.shape
    return (
        (across - box[0] + 0.5) * (columns / (box[2] - box[0])) - 0.5,
        (down - box[1] + 0.5) * (rows / (box[3] - box[1])) - 0.5,
    )


def _sampled(image: Image, grid: Grid) -> Image:
    return cv2.remap(image, *grid, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _depth(box: Box, width: int, height: int) -> Image:
    """For each pixel, its distance from the box's edge, from 1 to 250; 0 outside."""
    x, y = np.arange(width), np.arange(height)
    across = np.clip(np.minimum(x - box[0] + 1, box[2] - x), 0, 250).astype(np.uint8)
    down = np.clip(np.minimum(y - box[1] + 1, box[3] - y), 0, 250).astype(np.uint8)
    return np.minimum(across[None], down[:, None])
