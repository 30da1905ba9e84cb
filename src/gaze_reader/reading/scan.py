"""Taking a glance: the line reader's fixations go out, and its words go into the track's belief."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.belief.line import Reading
from gaze_reader.belief.steps import LineReader, Picture, Pixels, ReadWord, Saccade, Span
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import shows
from gaze_reader.intervals import Interval, grown, overlap
from gaze_reader.reading.gaze import Gaze
from gaze_reader.reading.glances import Glance
from gaze_reader.tracking.patches import Sighting
from gaze_reader.tracking.stitching import stitched
from gaze_reader.tracking.track import QUALITY_POWER
from gaze_reader.tracking.tracker import Tracker

# A reading that is not credible is kept only with so many different letters, in case it recurs.
FEWEST_LETTERS = 4
# The share of the view by which a fixated point must be inside it, to be read from it.
INSIDE = 0.2
# In line heights.
CLEARANCE = 0.2


class Scan:
    """A glance being taken, as the pixels that the line reader sees.

    If the head `follows` each fixation, it lasts for many frames. Points are those of the first,
    and each foveal look reads from the newest.
    """

    def __init__(
        self, glance: Glance, tracker: Tracker, gaze: Gaze, is_live: bool, follows: bool
    ) -> None:
        self._glance, self._track, self._tracker, self._gaze = glance, glance.track, tracker, gaze
        self.is_live, self.follows = is_live, follows
        self._view = view = tracker.view
        self._first = self._newest = Sighting(view.time, view.camera, glance.track.warp)
        self.image = view.image

    def locate(self, points: Points) -> Points:
        if self._newest is self._first:
            return points
        return self._newest.pixels(self._first.own_rays(points))

    def seconds_to(self, points: Points) -> Floats:
        return self._gaze.seconds_to(self._rays(points)) if self.follows else np.zeros(len(points))

    def fixations(self, reader: LineReader, before: Sequence[str]) -> Iterator[tuple[Floats, bool]]:
        """Each look's ray in the newest view, and whether it is foveal. Then the belief grows."""
        track, view, span = self._track, self._view, self._glance.span
        belief, quality, placement = track.belief, track.quality(view), track.placement
        pixels, line, to_places, tried = self._source()
        readings = []
        for step in reader.read(pixels, self._span(line, before)):
            if isinstance(step, Saccade):
                if pixels is self:
                    yield self._rays(step.point), step.foveal
                    self._look_from_newest(step)
            elif step.credible or len(set(step.text)) >= FEWEST_LETTERS:
                place = to_places(step.extent)
                box = self._box(step, place)
                word = replace(step, whole=0.0) if self._may_go_on(step, line, place) else step
                readings.append(Reading(word, place, quality**QUALITY_POWER, box, view.time))
        if track.belief is belief:  # Otherwise the print has changed meanwhile.
            track.take_readings(span, tried, readings, self._first, quality)
            if placement and pixels is self:
                placement.is_read = True

    def _source(self) -> tuple[Pixels, TextLine, Callable[[Interval], Interval], Interval]:
        """The pixels, the line in them, its arc lengths as places, and the places that it tries."""
        track, span, placement = self._track, self._glance.span, self._track.placement
        if self._glance.stitched:
            picture, line, to_places = stitched(track, span)
            return Picture(picture), line, to_places, grown(span, track.height)
        assert placement
        if span == track.extent:
            return self, placement.line, placement.places, placement.visible
        start, end = placement.arcs(span)

        def places(arcs: Interval) -> Interval:
            return placement.places((start + arcs[0], start + arcs[1]))

        return self, placement.line.between(start, end), places, placement.visible

    def _span(self, line: TextLine, before: Sequence[str]) -> Span:
        span = self._glance.span
        others = [word for word in self._track.belief.words if not overlap(word.place, span)]
        earlier = [word.text for word in others if word.place < span]
        was = " ".join(word.text for word in self._track.told)
        return Span(line, bool(earlier), len(earlier) < len(others), [*before, *earlier], was)

    def _rays(self, points: Points) -> Floats:
        return self._first.own_rays(points) @ self._track.warp.T

    def _look_from_newest(self, saccade: Saccade) -> None:
        """The periphery takes in more than a view that is centred on one letter would show."""
        view = self._tracker.view
        self._newest, self.image = self._first, self._view.image
        is_newer = saccade.foveal and view is not self._view
        if is_newer and view.camera.shows(self._rays(saccade.point), INSIDE):
            self._newest = Sighting(view.time, view.camera, self._track.warp)
            self.image = view.image

    def _may_go_on(self, word: ReadWord, line: TextLine, place: Interval) -> bool:
        """Whether it may be cut, though the pixels that it was last read in do not show that."""
        track = self._track
        if self._glance.stitched:
            room = place[0] - track.extent[0], track.extent[1] - place[1]
            return any(np.less(room, track.height) & track.open)
        # Its cells were found in the first view, so a later one that shows its end does not help.
        around = line.at(np.array(grown(word.extent, CLEARANCE * line.height)))
        return self._newest is not self._first and not shows(self._view, around).all()

    def _box(self, word: ReadWord, place: Interval) -> tuple[int, int, int, int]:
        outline = word.outline
        if self._glance.stitched:
            outline = self._view.camera.pixels(self._track.outline(place))
        xs, ys = np.clip(outline, 0, self._view.size).T.tolist()
        return math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys))
