"""Run the detector on the parts of a view that may hold something new."""

import math
from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.detection.detector import Detector, coarse_scale
from gaze_reader.detection.order import join_broken
from gaze_reader.geometry.lines import TextLine, trace_lines

# Crops that make up more of the image than this cost about what all of it does.
MOST_CROPPED = 0.35
# In pixels of the detector's map, which finds nothing without some surroundings.
CONTEXT = 20
CLOSE_HEIGHT, CLOSEST_SCALE = 18, 2.0

Box = tuple[int, int, int, int]


def close_scale(height: float, shape: tuple[int, ...]) -> float:
    """The scale at which the detector outlines print of that height well."""
    return float(np.clip(CLOSE_HEIGHT / height, coarse_scale(shape), CLOSEST_SCALE))


def boxes_around(mask: Image, shape: tuple[int, ...], map_scale: float) -> list[Box] | None:
    """Boxes of an image that cover a smaller mask of it. None stands for the whole image."""
    scale = shape[1] / mask.shape[1]
    side = 2 * math.ceil(CONTEXT / map_scale / scale) + 1
    filled = cv2.dilate(mask, np.ones((side, side), np.uint8))
    for _ in range(3):
        contours, _ = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        rectangles = [cv2.boundingRect(contour) for contour in contours]
        for x, y, width, height in rectangles:
            filled[y : y + height, x : x + width] = 1
    if filled.mean() > MOST_CROPPED:
        return None
    corners = np.array([(x, y, x + width, y + height) for x, y, width, height in rectangles])
    return [tuple(box) for box in np.rint(corners * scale).astype(int).tolist()]


def search(
    detector: Detector,
    image: Image,
    boxes: list[Box] | None,
    roll: float,
    scale: float | None = None,
    zoom: float = 1.0,
) -> list[TextLine]:
    """The lines in the boxes; in the whole image if a line runs out of its box.

    Given a `scale`, it keeps to the boxes.
    """
    quarters = round(roll / (math.pi / 2)) % 4
    if boxes is None:
        found = detector.lines(_upright(image, quarters), zoom)
        return join_broken([_turned_back(line, image.shape, quarters) for line in found])
    lines = []
    for left, top, right, bottom in boxes:
        crop = image[top:bottom, left:right]
        inner_edges = np.array([left, top, image.shape[1] - right, image.shape[0] - bottom]) > 0
        for found_line in trace_lines(
            detector.text_map(_upright(crop, quarters), scale or coarse_scale(image.shape))
        ):
            line = _turned_back(found_line, crop.shape, quarters)
            if (_margins(line.outline(0.6), crop.shape)[inner_edges] > 0).all():
                lines.append(replace(line, spine=line.spine + (left, top)))
            elif not scale and line.length > 2 * line.height:
                return search(detector, image, None, roll)
    return join_broken(lines)


def _margins(points: Points, shape: tuple[int, ...]) -> Floats:
    return np.r_[points.min(axis=0), shape[1::-1] - points.max(axis=0)]


def _upright(image: Image, quarters: int) -> Image:
    return np.ascontiguousarray(np.rot90(image, -quarters))


def _turned_back(line: TextLine, shape: tuple[int, ...], quarters: int) -> TextLine:
    """A line of the upright image, in the pixels of the image as it came."""
    (x, y), (last_y, last_x) = line.spine.T, np.subtract(shape[:2], 1)
    turned = [(x, y), (y, last_y - x), (last_x - x, last_y - y), (last_x - y, x)][quarters]
    return replace(line, spine=np.column_stack(turned))
