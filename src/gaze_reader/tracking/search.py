"""When and where the detector runs: on what has changed, and closely around tracks in doubt."""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.detection.detector import Detector, coarse_scale
from gaze_reader.detection.order import join_broken
from gaze_reader.geometry.lines import TextLine, trace_lines
from gaze_reader.tracking.band import Band
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import WORKING_SIDE, View

# Seconds between searches of a moving picture. They grow while the searches find nothing new,
# the more so while there is text in view.
LEAST_PAUSE, MOST_PAUSE, MOST_PAUSE_WITH_TEXT = 0.2, 0.48, 0.8
# In working pixels: the movement that calls for a search all the same.
SEARCH_SHIFT = 100.0
# What the detector misses at one scale it may find at another, so moving views take turns.
ZOOMS = (1.0, 1.35, 0.85)
# Crops that make up more of the image than this cost about what all of it does.
MOST_CROPPED = 0.35
# In pixels of the detector's map: the surroundings that it needs, and the height that suits it.
CONTEXT, CLOSE_HEIGHT = 20, 18
CLOSEST_SCALE = 2.0
# In heights: a close search takes in the lines above and below, and what follows an open end.
NEIGHBOURS, PAST_AN_OPEN_END = 2.5, 10.0
LINES_IN_A_BLOT = 4.0
# In a crop, the detector takes more things for one large letter than it does in the whole view.
LEAST_CLOSE_ASPECT = 1.5

Box = tuple[int, int, int, int]


class Searcher:
    """`runs` counts the searches, and `shift` is how far the picture has moved since the last."""

    def __init__(self, detector: Detector, roll: float) -> None:
        self._detector, self._quarters = detector, round(roll / (math.pi / 2)) % 4
        self.runs, self.shift = 0, 0.0
        self._last: View | None = None
        self._pause, self._turn = LEAST_PAUSE, 0

    def everywhere(self, view: View) -> list[TextLine]:
        self._last, self.shift = view, 0.0
        return self._lines(view, None)

    def around(self, view: View, tracks: list[Track]) -> list[TextLine]:
        return self._lines(view, self._boxes(view, painted(view, tracks)))

    def what_has_changed(
        self, view: View, tracks: list[Track], differing: Iterable[Track]
    ) -> list[TextLine]:
        """Nothing, if the picture is moving and was searched lately."""
        assert self._last
        if any(track.belief.legible and track.born_at >= self._last.now for track in tracks):
            self._pause = LEAST_PAUSE
        pause = LEAST_PAUSE if self.shift > SEARCH_SHIFT else self._pause
        if view.motion == "moving" and view.now - self._last.now <= pause and not view.is_last:
            return []
        changed = view.thumbnail.changes(self._last.thumbnail) | painted(view, differing)
        has_text = any(track.told and track.in_view and track.is_present for track in tracks)
        # A small image is cheap to search.
        longest = (MOST_PAUSE_WITH_TEXT if has_text else MOST_PAUSE) * min(
            view.size.max() / WORKING_SIDE, 1
        )
        self._last, self.shift, self._pause = view, 0.0, min(1.5 * self._pause, longest)
        self._turn += 1
        is_eager = view.motion == "moving" and self._pause < longest
        return self._lines(
            view, self._boxes(view, changed), zoom=ZOOMS[self._turn % len(ZOOMS) * is_eager]
        )

    def closely(self, view: View, tracks: list[Track]) -> list[TextLine]:
        """Around some tracks, at a scale that suits the lowest of them."""
        heights = [track.placement.line.height for track in tracks if track.placement]
        mask = painted(view, tracks, NEIGHBOURS, PAST_AN_OPEN_END)
        return self._close_lines(view, mask, min(heights)) if heights else []

    def inside(self, view: View, blot: Track) -> list[TextLine]:
        """From afar, the detector takes a small sign for one letter."""
        assert blot.placement
        return self._close_lines(
            view, painted(view, [blot], 1.0), blot.placement.line.height / LINES_IN_A_BLOT
        )

    def _close_lines(self, view: View, mask: Image, height: float) -> list[TextLine]:
        scale = float(np.clip(CLOSE_HEIGHT / height, coarse_scale(view.image.shape), CLOSEST_SCALE))
        return self._lines(view, self._boxes(view, mask, scale), scale)

    def _boxes(self, view: View, mask: Image, scale: float | None = None) -> list[Box] | None:
        """Boxes of the image that cover a mask of its thumbnail. None is the whole image."""
        enlarge = view.image.shape[1] / mask.shape[1]
        side = 2 * math.ceil(CONTEXT / (scale or coarse_scale(view.image.shape)) / enlarge) + 1
        filled = cv2.dilate(mask, np.ones((side, side), np.uint8))
        for _ in range(3):
            contours, _ = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            rectangles = [cv2.boundingRect(contour) for contour in contours]
            for x, y, width, height in rectangles:
                filled[y : y + height, x : x + width] = 1
        if filled.mean() > MOST_CROPPED:
            return None
        corners = np.array([(x, y, x + width, y + height) for x, y, width, height in rectangles])
        return [tuple(box) for box in np.rint(corners * enlarge).astype(int).tolist()]

    def _lines(
        self, view: View, boxes: list[Box] | None, scale: float | None = None, zoom: float = 1.0
    ) -> list[TextLine]:
        """Without a `scale`, a line that runs out of its box widens the search to everywhere."""
        image, lines = view.image, []
        self.runs += boxes != []
        if boxes is None:
            found = self._detector.lines(self._upright(image), zoom)
            return join_broken([self._turned_back(line, image.shape) for line in found])
        for left, top, right, bottom in boxes:
            crop = image[top:bottom, left:right]
            is_inner = np.array([left, top, image.shape[1] - right, image.shape[0] - bottom]) > 0
            text_map = self._detector.text_map(
                self._upright(crop), scale or coarse_scale(image.shape)
            )
            for line in (self._turned_back(line, crop.shape) for line in trace_lines(text_map)):
                if (_margins(line.outline(0.6), crop.shape)[is_inner] > 0).all():
                    lines.append(replace(line, spine=line.spine + (left, top)))
                elif not scale and line.length > LEAST_CLOSE_ASPECT * line.height:
                    return self._lines(view, None)
        return join_broken(lines)

    def _upright(self, image: Image) -> Image:
        return np.ascontiguousarray(np.rot90(image, -self._quarters))

    def _turned_back(self, line: TextLine, shape: tuple[int, ...]) -> TextLine:
        """A line of the upright image, in the pixels of the image as it came."""
        (x, y), (last_y, last_x) = line.spine.T, np.subtract(shape[:2], 1)
        turned = [(x, y), (y, last_y - x), (last_x - x, last_y - y), (last_x - y, x)]
        return replace(line, spine=np.column_stack(turned[self._quarters]))


def painted(
    view: View, bands: Iterable[Band], thickness: float = 1.2, past_open_ends: float = 0.0
) -> Image:
    """A mask of some bands, as large as the view's thumbnail. Lengths are in their heights."""
    mask = np.zeros(view.thumbnail.ink.shape, np.uint8)
    scale = view.thumbnail.ink.shape[1] / view.image.shape[1]
    for band in bands:
        if band.placement:
            line = band.placement.line
            before, after = (
                line.height * max(thickness / 2, past_open_ends * end) for end in band.open
            )
            outline = line.outline_between(-before, line.length + after, thickness)
            cv2.fillPoly(mask, [np.rint(outline * scale).astype(np.int32)], (1,))
    return mask


def _margins(points: Points, shape: tuple[int, ...]) -> Floats:
    return np.r_[points.min(axis=0), np.array([shape[1], shape[0]]) - points.max(axis=0)]
