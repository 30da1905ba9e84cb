"""One straight picture of a stretch that no single view has shown whole."""

from collections.abc import Callable

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.geometry.lines import TextLine
from gaze_reader.intervals import Interval
from gaze_reader.tracking.track import Track

HEIGHT = 48
# In line heights: the margins beside the stretch, and the height of the picture.
MARGIN, THICKNESS = 1.0, 2.0


def stitched(
    track: Track, span: Interval
) -> tuple[Image, TextLine, Callable[[Interval], Interval]]:
    """The picture, the stretch as a line in it, and that line's arc lengths as places."""
    knots = np.linspace(span[0] - MARGIN * track.height, span[1] + MARGIN * track.height, 64)
    tops, bottoms = (track.own_rays(knots, side) for side in (-0.5, 0.5))
    # Perspective crowds the far letters of a line, as it lowers them.
    steps = np.diff(knots) / np.linalg.norm(bottoms - tops, axis=1)[1:]
    knot_columns = HEIGHT * np.r_[0, steps.cumsum()]
    places = np.interp(np.arange(int(knot_columns[-1])), knot_columns, knots)
    rows = round(THICKNESS * HEIGHT)
    shares = np.linspace(0, 1, rows)[:, None, None]
    depths = [
        np.minimum(places - patch.places[0], patch.places[1] - places) for patch in track.patches
    ]
    deepest = np.argmax(depths, axis=0)
    picture = np.zeros((rows, len(places), *track.patches[0].image.shape[2:]), np.uint8)
    for index in np.unique(deepest):
        patch, own = track.patches[index], deepest == index
        top, bottom = (
            patch.pixels(track.own_rays(places[own], side * THICKNESS / 2)) for side in (-1, 1)
        )
        grid = (top + shares * (bottom - top)).astype(np.float32)
        picture[:, own] = cv2.remap(
            patch.image, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
    first, last = np.interp(span, knots, knot_columns)
    line = TextLine(
        np.array([(first, rows / 2), (last, rows / 2)]), np.full(2, float(HEIGHT)), track.score
    )

    def to_places(arcs: Interval) -> Interval:
        start, end = np.interp(np.add(arcs, first), knot_columns, knots).tolist()
        return start, end

    return picture, line, to_places
