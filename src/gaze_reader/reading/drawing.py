"""Pictures of reading: the words that were read and the path that the gaze took."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from gaze_reader.arrays import Image, Points
from gaze_reader.reading.events import Event, Fixation, Word
from gaze_reader.reading.repeats import SURE
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.view import View

# BGR, told apart without red-green vision.
SURE_COLOUR, DOUBT_COLOUR, GAZE_COLOUR = (115, 158, 0), (0, 159, 230), (178, 114, 0)
UNSEEN_LEVEL, MARGIN = 60, 80
RECENT_FIXATIONS = 30


def annotate(image: Image, events: Iterable[Event]) -> Image:
    """A copy of a still picture, with the events of reading it."""
    outlines, path = [], []
    for event in events:
        if isinstance(event, Word):
            left, top, right, bottom = event.box
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            outlines.append((corners, event.confidence))
        elif isinstance(event, Fixation):
            path.append(event.pixel)
    return _drawn(image, outlines, np.reshape(path, (-1, 2)))


def draw_view(scene: Scene, view: View) -> Image:
    """The view that is being read, with its words, the last fixations and the fovea."""
    outlines = [
        (view.locate(word.outline), word.confidence)
        for word in scene.words()
        if view.shows(word.outline).any()
    ]
    path = view.locate(np.reshape(list(scene.scanpath)[-RECENT_FIXATIONS:], (-1, 2)))
    picture = _drawn(view.image, outlines, path)
    if len(path):
        pen = _pen(picture)
        cv2.circle(picture, _whole(path[-1]).tolist(), 18 * pen, GAZE_COLOUR, 2 * pen, cv2.LINE_AA)
    return picture


def draw_scanpath(scene: Scene) -> Image:
    """The views of the text stitched together, with every word and fixation."""
    sheet = scene.mosaic.grey
    seen = scene.mosaic.depth.pixels > 0
    outlines = [(sheet.to_pixels(word.outline), word.confidence) for word in scene.words()]
    path = sheet.to_pixels(np.reshape(list(scene.scanpath), (-1, 2)))
    picture = _drawn(np.where(seen, sheet.pixels, np.uint8(UNSEEN_LEVEL)), outlines, path)
    drawn = np.vstack([path, *(outline for outline, _ in outlines)])
    if not len(drawn):
        return picture
    left, top = _whole(np.clip(drawn.min(axis=0) - MARGIN, 0, np.array(seen.shape[::-1]) - 1))
    right, bottom = _whole(np.maximum(drawn.max(axis=0) + MARGIN, 1))
    return picture[top:bottom, left:right]


def _drawn(image: Image, outlines: Sequence[tuple[Points, float]], path: Points) -> Image:
    picture = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image.copy()
    pen = _pen(picture)
    for outline, confidence in outlines:
        colour = SURE_COLOUR if confidence >= SURE else DOUBT_COLOUR
        cv2.polylines(picture, [_whole(outline)], True, colour, pen, cv2.LINE_AA)
    gaze = picture.copy()
    if len(path):
        cv2.polylines(gaze, [_whole(path)], False, GAZE_COLOUR, pen, cv2.LINE_AA)
    for point in _whole(path).tolist():
        cv2.circle(gaze, point, 5 * pen, GAZE_COLOUR, cv2.FILLED, cv2.LINE_AA)
    return cv2.addWeighted(gaze, 0.6, picture, 0.4, 0)


def _pen(picture: Image) -> int:
    return max(1, round(min(picture.shape[:2]) / 700))


def _whole(points: Points) -> Points:
    return np.rint(points).astype(np.int32)
