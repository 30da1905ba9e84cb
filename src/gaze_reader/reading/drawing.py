"""Pictures of reading: the words that were read and the path that the gaze took."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.belief.line import SURE
from gaze_reader.geometry.chart import Chart
from gaze_reader.reading.events import Event, Fixation, Word
from gaze_reader.reading.scene import Scene
from gaze_reader.tracking.layout import chart_around
from gaze_reader.tracking.panorama import KeyView, sample_rays

# BGR, told apart without red-green vision.
SURE_COLOUR, DOUBT_COLOUR, GAZE_COLOUR = (115, 158, 0), (0, 159, 230), (178, 114, 0)
UNSEEN_LEVEL, MARGIN = 60, 80
RECENT_FIXATIONS = 30
LARGEST = 6000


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


def draw_view(scene: Scene) -> Image:
    """The view that is being read, with its words, the last fixations and the fovea."""
    view = scene.tracker.view
    outlines = [
        (view.camera.pixels(rays), confidence)
        for rays, confidence in _outlines(scene)
        if view.camera.shows(rays).any()
    ]
    path = view.camera.pixels(_scanpath(scene)[-RECENT_FIXATIONS:])
    picture = _drawn(view.image, outlines, path)
    if len(path):
        pen = _pen(picture)
        cv2.circle(picture, _whole(path[-1]).tolist(), 18 * pen, GAZE_COLOUR, 2 * pen, cv2.LINE_AA)
    return picture


def draw_scanpath(scene: Scene) -> Image:
    """The views of the text stitched together, with every word and fixation."""
    view, outlines, path = scene.tracker.view, _outlines(scene), _scanpath(scene)
    views = scene.tracker.panorama.views or [KeyView(view.key, np.eye(3))]
    rays = (
        np.vstack([path, *(rays for rays, _ in outlines)]) if outlines else sample_rays(view.camera)
    )
    turn, chart = chart_around(rays, scene.gaze.mount.camera_roll), Chart(view.small_camera.fx)
    points = chart.points(rays @ turn.T).clip(-LARGEST / 2, LARGEST / 2)
    corner = points.min(axis=0) - MARGIN
    width, height = _whole(points.max(axis=0) + MARGIN - corner).tolist()
    picture, depth = (
        np.full((height, width), UNSEEN_LEVEL, np.uint8),
        np.zeros((height, width), np.float32),
    )
    for each in views:
        grid = each.grid(width, height, lambda at: chart.rays(at + corner) @ turn)
        # Each place is taken from the view that had it furthest from an edge.
        own = np.minimum(
            *(
                np.minimum(part, side - 1 - part)
                for part, side in zip(grid, each.snapshot.grey.shape[::-1], strict=True)
            )
        )
        np.copyto(
            picture, cv2.remap(each.snapshot.grey, *grid, cv2.INTER_LINEAR), where=own > depth
        )
        depth = np.maximum(depth, own)
    charted = [(chart.points(rays @ turn.T) - corner, confidence) for rays, confidence in outlines]
    return _drawn(picture, charted, chart.points(path @ turn.T) - corner)


def _outlines(scene: Scene) -> list[tuple[Floats, float]]:
    """The rays around each word that is there now, and its confidence."""
    held = [id(each) for each in scene.recital.queue] if scene.recital else []
    unreached = {(track, place) for word, track, place in scene.reporter.scene if id(word) in held}
    return [
        (track.outline(word.place, 0.7), word.confidence)
        for track in scene.tracker.tracks
        if track.is_there
        for word in (track.told if scene.recital else track.belief.legible)
        if (track, word.place) not in unreached
    ]


def _scanpath(scene: Scene) -> Floats:
    tracks = {t for t in scene.tracker.tracks if t.is_there}
    rays = [track.rays(np.r_[place]) for track, place in scene.scanpath if track in tracks]
    return np.vstack([np.empty((0, 3)), *rays])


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
