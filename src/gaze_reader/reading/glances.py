"""What a look along a track could tell in this view, and taking that look."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.belief.line import Reading, WordEstimate
from gaze_reader.belief.steps import LineReader, Picture, ReadWord, Saccade, Span
from gaze_reader.geometry.strips import noise_ratio
from gaze_reader.intervals import Interval, overlap, united
from gaze_reader.planning.looks import Look
from gaze_reader.reading.gaze import Gaze
from gaze_reader.tracking.patches import Sighting
from gaze_reader.tracking.stitching import stitched
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.track import QUALITY_POWER, SHORTEST_WORD, Track
from gaze_reader.tracking.tracker import Tracker

# For each line height of print: the doubt about it before any look, and the time to read it.
BITS_A_HEIGHT, SECONDS_A_HEIGHT = 4.0, 0.03
LOOK_SECONDS = 0.08
# The doubt about a word that only one frame of a moving picture has shown, or that is small.
UNCONFIRMED_BITS = 1.0
# By so much a view's weight exceeds that of a reading which it is worth checking.
OUTDONE = 2.5
FEWEST_LETTERS = 4
# A line of up to so many heights is read whole, since a part of it may be divided wrongly.
SHORT_LINE = 6.0
CERTAIN, RIVAL_BITS = 0.96, 2.5
# The share of doubt that a better view removes. Each view that is only another removes less.
BETTER_VIEW, ANOTHER_VIEW = 0.8, 0.55
# Noise as a share of the contrast: worth averaging away, and too much to try reading through.
NOISY, HOPELESSLY_NOISY = 0.04, 0.12
# In line heights: the room that shows a word to be whole, and the least that holds a letter.
ROOM, NARROWEST = 0.5, 0.25
# A blot that may be a small sign: its length in heights, its height in pixels, and its score.
BLOT_GROWTH = 1.15
BLOT_LENGTH, BLOT_PIXELS, LEAST_BLOT_SCORE = 2.5, 160, 0.75


@dataclass(frozen=True, eq=False)
class Glance(Look):
    """Read a track between two places: from the view, or from its own `stitched` pixels."""

    track: Track
    span: Interval
    stitched: bool = False


@dataclass(frozen=True, eq=False)
class Wait(Look):
    """Average as many frames again."""


@dataclass(frozen=True, eq=False)
class Search(Look):
    """Run the detector finely on a blot in which a glance found no letters."""

    track: Track


def look_at(track: Track, stream: Stream) -> Look | None:
    """The look at a track that the present view offers."""
    if stitch := _stitch(track):
        return stitch
    if track.placement is None or not track.is_present:
        return None
    view, line = track.placement.view, track.placement.line
    is_blot = line.length < BLOT_LENGTH * line.height and line.height < BLOT_PIXELS
    if track.belief.examined and is_blot and not track.trusted and line.score > LEAST_BLOT_SCORE:
        if track.size(view) > BLOT_GROWTH * track.looks.searched_size:
            return Search(line.score**4, LOOK_SECONDS, track)
    glance = None if track.placement.is_read else _glance(track)
    if track.told or not (stream.exposure and stream.exposure.view is track.placement.view):
        return glance
    bits = glance.bits if glance else sum(_doubt(track, word) for word in track.belief.words)
    bits += not track.belief.words
    if bits and not stream.ended and stream.exposure.can_improve():
        if noise_ratio(view, line, 0, line.length) > (HOPELESSLY_NOISY if glance else NOISY):
            return Wait(BETTER_VIEW * bits, LOOK_SECONDS + view.exposures * stream.interval)
    return glance


def _glance(track: Track) -> Glance | None:
    assert track.placement
    visible, height, words = track.placement.visible, track.height, track.belief.words
    quality = track.quality(track.placement.view)
    better = track.is_better_in(track.placement.view)
    wanted, bits = [], 0.0
    for start, end in track.unread:
        shown = max(start - ROOM * height, visible[0]), min(end + ROOM * height, visible[1])
        length = min(end, visible[1]) - max(start, visible[0])
        if length > min(SHORTEST_WORD * height, (end - start) / 2) and not track.has_tried(shown):
            # The word beside it may go on into it.
            wanted.append((start - ROOM * height, end + ROOM * height))
            bits += BITS_A_HEIGHT * length / height
    unsettled = not track.told or bool(track.change)
    better |= unsettled and track.motion == "still" and not track.looks.at_rest
    gain = BETTER_VIEW if better else 0.0
    if not better and track.motion == "moving" and unsettled:
        gain = (
            ANOTHER_VIEW ** (track.looks.repeats + 1)
            * min(quality / track.looks.quality, 1)
            * track.score**4
        )
    if track.belief.examined and not words and gain:
        wanted.append(track.extent)
        bits += (
            gain
            * track.score**4
            * 0.3**track.looks.fruitless
            * min(np.diff(track.extent)[0] / height / 4, 1)
        )
    for word in words:
        doubt = gain * _doubt(track, word)
        if doubt and visible[0] < word.place[0] and word.place[1] < visible[1]:
            wanted.append(word.place)
            bits += doubt
    if not wanted:
        return None
    if track.extent[1] - track.extent[0] < SHORT_LINE * height:
        wanted.append(track.extent)
    span = _between_spaces(track, (min(wanted)[0], max(end for _, end in wanted)))
    span = max(span[0], visible[0]), min(span[1], visible[1])
    start, end = track.placement.arcs(span)
    if end - start < max(NARROWEST * track.placement.line.height, 2):
        return None
    return Glance(bits, _seconds(track, span), track, span)


def _stitch(track: Track) -> Glance | None:
    """A word that is wider than any view, once views have shown all of it between them."""
    if len(track.patches) < 2 or not track.is_present:
        return None
    widest = max(end - start for start, end in (patch.places for patch in track.patches))
    room = ROOM * track.height / 2
    for shown in united(patch.places for patch in track.patches):
        for start, end in track.unread:
            around = start - room, end + room
            is_shown = shown[0] < around[0] and around[1] < shown[1]
            is_too_wide = end - start > 0.7 * widest and track.has_tried(((start + end) / 2,) * 2)
            if is_shown and is_too_wide and not track.has_tried(around):
                span = _between_spaces(track, (start, end))
                bits = BITS_A_HEIGHT * (end - start) / track.height
                return Glance(bits, _seconds(track, span), track, span, stitched=True)
    return None


def _doubt(track: Track, word: WordEstimate) -> float:
    """In bits."""
    # A word in doubt has some rivals, each about as likely.
    bits = RIVAL_BITS * (1 - word.confidence) ** 0.7 * (word.confidence < CERTAIN)
    # A poor view may mislead with no sign of doubt.
    is_outdone = (
        track.placement
        and track.quality(track.placement.view) ** QUALITY_POWER > OUTDONE * word.best.weight
    )
    lone = word.witnesses < 2 and not track.looks.at_rest and (not track.told or bool(track.change))
    return max(bits, UNCONFIRMED_BITS * bool(lone or word.is_small or is_outdone))


def _seconds(track: Track, span: Interval) -> float:
    return LOOK_SECONDS + SECONDS_A_HEIGHT * (span[1] - span[0]) / track.height


def _between_spaces(track: Track, wanted: Interval) -> Interval:
    """Out to the middle of the spaces around the words that it touches, or to the line's ends."""
    places = [word.place for word in track.belief.words]
    touched = [
        wanted,
        *(place for place in places if place[0] < wanted[1] and place[1] > wanted[0]),
    ]
    start, end = min(touched)[0], max(end for _, end in touched)
    before = [place[1] for place in places if place[1] <= start]
    after = [place[0] for place in places if place[0] >= end]
    first = (before[-1] + start) / 2 if before else track.extent[0]
    return first, (end + after[0]) / 2 if after else track.extent[1]


@dataclass
class Scan:
    """A glance being taken, with the fixations that it leads to.

    If the head `follows` each fixation, it lasts for many frames, and reads from the newest.
    """

    glance: Glance
    tracker: Tracker
    gaze: Gaze
    is_live: bool
    follows: bool
    image: Image = field(init=False)

    def __post_init__(self) -> None:
        track, view = self.glance.track, self.tracker.view
        self._first = self._newest = Sighting(view.time, view.camera, track.warp)
        self.image = self._first_image = view.image

    def locate(self, points: Points) -> Points:
        if self._newest is self._first:
            return points
        return self._newest.camera.pixels(self._own_rays(points) @ self._newest.warp.T)

    def seconds_to(self, points: Points) -> Floats:
        if not self.follows:
            return np.zeros(len(points))
        return self.gaze.seconds_to(self._own_rays(points) @ self.glance.track.warp.T)

    def _own_rays(self, points: Points) -> Floats:
        return self._first.camera.rays(points) @ np.linalg.inv(self._first.warp).T

    def fixations(self, reader: LineReader, before: Sequence[str]) -> Iterator[tuple[Floats, bool]]:
        """The ray of each look in the newest view, and whether it is foveal. Then the belief grows."""
        glance, track, view = self.glance, self.glance.track, self.tracker.view
        belief, quality, placement = track.belief, track.quality(view), track.placement
        words = [word for word in belief.words if not overlap(word.place, glance.span)]
        before = [*before, *(word.text for word in words if word.place < glance.span)]
        in_space = (
            any(w.place < glance.span for w in words),
            any(w.place > glance.span for w in words),
        )
        was = " ".join(word.text for word in track.told)
        if glance.stitched:
            picture, line, to_places = stitched(track, glance.span)
            steps = reader.read(Picture(picture), Span(line, *in_space, before, was))
            tried = glance.span[0] - track.height, glance.span[1] + track.height
        else:
            assert placement
            start, end = placement.arcs(glance.span)
            line = (
                placement.line
                if glance.span == track.extent
                else placement.line.between(start, end)
            )
            start, tried = start * (line is not placement.line), placement.visible
            steps = reader.read(self, Span(line, *in_space, before, was))

            def to_places(arcs: Interval) -> Interval:
                return placement.places((start + arcs[0], start + arcs[1]))

        readings = []
        for step in steps:
            if isinstance(step, ReadWord):
                if not step.credible and len(set(step.text)) < FEWEST_LETTERS:
                    continue
                place = to_places(step.extent)
                outline = (
                    view.camera.pixels(track.outline(place)) if glance.stitched else step.outline
                )
                readings.append(
                    Reading(
                        step, place, quality**QUALITY_POWER, _box(outline, view.size), view.time
                    )
                )
            elif not glance.stitched:
                yield self._own_rays(step.point) @ track.warp.T, step.foveal
                self._look_from_newest(step)
        if track.belief is belief:
            track.take_readings(glance.span, tried, readings, self._first, quality)
            if placement and not glance.stitched:
                placement.is_read = True

    def _look_from_newest(self, saccade: Saccade) -> None:
        """The periphery takes in more than a view that is centred on one letter would show."""
        view, track = self.tracker.view, self.glance.track
        shown = view.camera.shows(self._own_rays(saccade.point) @ track.warp.T, 0.2)
        if saccade.foveal and view.time != self._first.time and shown:
            self._newest, self.image = Sighting(view.time, view.camera, track.warp), view.image
        else:
            self._newest, self.image = self._first, self._first_image


def _box(outline: Points, size: Points) -> tuple[int, int, int, int]:
    xs, ys = np.clip(outline, 0, size).T.tolist()
    return math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys))
