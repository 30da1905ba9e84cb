"""Keeps a list of tracks up to date: follow, compare, detect, associate, drop."""

from functools import cached_property

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.detection.detector import Detector, coarse_scale
from gaze_reader.geometry.lines import TextLine
from gaze_reader.tracking.appearance import RELATED, Comparison, compare
from gaze_reader.tracking.association import associate, refit
from gaze_reader.tracking.layout import Row, lay_out, with_absent
from gaze_reader.tracking.motion import CameraMotion, relocate
from gaze_reader.tracking.panorama import Panorama, sample_rays
from gaze_reader.tracking.search import Box, boxes_around, close_scale, search
from gaze_reader.tracking.stream import HOLD_AFTER_MOVEMENT, SLIDE_SECONDS, Stream
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import WORKING_SIDE, View

# Seconds between inspections of a moving picture: with text in doubt, and with none.
EAGER, RELAXED = 0.12, 0.25
# Seconds between searches of all that has changed. They grow while the searches find nothing new.
LEAST_PAUSE, MOST_PAUSE = 0.2, 0.8
# In working pixels: the movement that calls for a search, and the speed at which no frame is skipped.
SEARCH_SHIFT, HURRY_SPEED = 100.0, 250.0
NEW_GROUND = 0.02
# Moving print that correlates this well with its own pixels is there, detected or not.
ALIKE = 0.9
WELL_ALIGNED = 0.75
LONGEST_SMEAR = 0.6
LINES_IN_A_BLOT = 4.0
# A close search is so many heights thick, to take in the lines above and below.
NEIGHBOURS, PAST_AN_OPEN_END = 2.5, 10.0
# What the detector misses at one scale it may find at another, so moving views take turns.
ZOOMS = (1.0, 1.35, 0.85)
# In heights.
LEAST_CLOSE_LENGTH = 1.5
# A page has been replaced if this share of its print in view has, in this many lines.
MOSTLY, SEVERAL_LINES = 0.6, 3
# How long a track is kept that is missing, or that a movement has carried out of view.
MEMORY_SECONDS, DRIFT_SECONDS = 5.0, 20.0
UNTOLD_SECONDS = 1.5
# In radians.
MOST_DRIFT = 2.0


class Tracker:
    """`view` is the newest, and `inspections` counts the views that tracks were placed in."""

    view: View

    def __init__(self, detector: Detector, roll: float, has_head: bool) -> None:
        self._detector, self._roll, self._has_head = detector, roll, has_head
        self.tracks: list[Track] = []
        self._rows: list[Row] = []
        self.merged: list[Track] = []
        self.panorama = Panorama()
        self.inspections = self.detections = self.pages = 0
        self._inspected_at = self._sharp_at = 0.0
        self._searches, self._motion = 0, CameraMotion()
        self._inspected: View
        self._searched: View
        self._pause, self._shift, self._exposures = LEAST_PAUSE, 0.0, 1

    @cached_property
    def rows(self) -> list[Row]:
        known = {track for row in self._rows for track in row.tracks}
        kept = [track for track in self.tracks if not track.retired]
        absent = {t for t in kept if t in known and not (t.is_there)}
        self._rows = with_absent(
            lay_out([t for t in kept if t not in absent], self._roll), self._rows, absent
        )
        return self._rows

    def update(self, stream: Stream) -> None:
        """Take in the stream's newest frame, if it shows anything new."""
        if not stream.exposure or (self.inspections and self._is_behind(stream)):
            stream.expose()
        assert stream.exposure
        if stream.is_exposing:
            return
        view = stream.exposure.view
        if not self.inspections:
            self.begin(view)
        elif view is not self.view:
            self._follow(view, stream)
            if self._is_due(view) or stream.ended:
                self._inspect(view)
        elif view.exposures > self._exposures:
            self._inspect(view)
        elif view.motion == "unknown" and (stream.motion == "still" or stream.ended):
            view.motion = "still"
            for track in self.tracks:
                track.motion, track.looks.at_rest = (
                    "still",
                    track.looks.at_rest
                    or track.looks.last is not None
                    and track.motion == "unknown",
                )

    def begin(self, view: View) -> None:
        """Start from `view`. Tracks from before it can be found again only by their text."""
        self.tracks = [track for track in self.tracks if track.told]
        for track in self.tracks:
            track.lose(view.now)
            track.retired, track.is_adrift, track.patches = True, True, []
        self.view = self._inspected = self._searched = view
        self.panorama = Panorama()
        self._inspect(view, everywhere=True)

    def turn_to(self, view: View, motion: Floats) -> None:
        """Go on from a view that a head has turned to."""
        self.view = view
        self._motion.forget()
        self.panorama.move(motion)
        for track in self.tracks:
            track.move(motion)
        new_ground = 1 - self.panorama.seen(sample_rays(view.camera)).mean()
        self._inspect(view, everywhere=new_ground > NEW_GROUND, turned=True)

    def _is_behind(self, stream: Stream) -> bool:
        if stream.is_exposing or not stream.exposure or stream.exposure.view is not self.view:
            return False
        stopped = self.view.motion == "moving" and (stream.motion == "still" or stream.ended)
        waiting = self.view.motion == "moving" and stream.now - self._inspected_at > EAGER
        waiting = waiting and any(
            (t.is_wanted or t.missing_since == self._inspected_at) and t.motion == "moving"
            for t in self.tracks
        )
        return stream.changed_at > self.view.now or stopped or waiting

    def _is_due(self, view: View) -> bool:
        eager = any(
            track.is_wanted or track.missing_since == self._inspected_at for track in self.tracks
        )
        waited = view.now - self._inspected_at
        return view.motion != "moving" or waited > (EAGER if eager else RELAXED) - 0.01

    def _follow(self, view: View, stream: Stream) -> None:
        before, self.view = self.view, view
        if view.image.shape[:2] != before.image.shape[:2]:
            view.motion = "unknown"
            self._motion.forget()
            return
        self.panorama.move(self._motion.carry(self.tracks, before, view))
        self._shift += self._motion.shift
        stream.hurried = self._motion.shift > HURRY_SPEED * (view.now - before.now)
        if stream.interval > SLIDE_SECONDS and not self._motion.is_followed:
            view.motion = "still"

    def _inspect(self, view: View, everywhere: bool = False, turned: bool = False) -> None:
        """Place the tracks in a view, check their pixels, and look for new text."""
        changed = (
            None if everywhere or turned else view.thumbnail.changes(self._inspected.thumbnail)
        )
        averaged = view is self._inspected and not everywhere
        differing = self._check(view, None if averaged else changed, turned)
        if self._is_smeared(differing, view):
            for track in self.tracks:
                track.placement = None
            self._inspected_at = view.now
            return
        self._sharp_at = view.now
        lost = [t for t in differing if t.reckoning.was_jolted and differing[t].likeness < ALIKE]
        if relocate(lost, self.tracks, view):
            differing = self._check(view, None, turned)
        replaced = view.motion != "moving" and self._retire_if_replaced(differing, view)
        for track, comparison in differing.items():
            track.lose(view.now, comparison.covered)
        shaped: set[Track] = set()
        if view.motion == "moving" and not (everywhere or turned):
            again = [t for t in self.tracks if t.is_wanted and t.motion == "moving"]
            again = [t for t in again if t.may_gain_from(view) or any(t.open)]
            shaped = self.search_closely(
                again + [t for t in differing if t.told and t.missing_since != view.now]
            )
            for track in again:
                track.misses += track not in shaped
        if everywhere or replaced or averaged:
            self._search(view, None, shaped)
        elif turned or self._is_search_due(view):
            wanted = _painted(
                view, [t for t in self.tracks if t in differing or (turned and t.is_wanted)]
            )
            if not turned:
                wanted |= view.thumbnail.changes(self._searched.thumbnail)
                self._searched, self._shift = view, 0.0
                self._pause = min(1.5 * self._pause, self._longest_pause())
            self._search(view, wanted, shaped)
        for track, comparison in differing.items():
            if (
                comparison.likeness > ALIKE
                and view.motion == "moving"
                and track.missing_since == view.now
            ):
                track.missing_since = None
        self._note(view)

    def search_closely(self, tracks: list[Track], lines_inside: float = 1.0) -> set[Track]:
        """Detect around some tracks, at a scale that suits print so many times lower than theirs."""
        view = self.view
        heights = [track.placement.line.height for track in tracks if track.placement]
        if not heights:
            return set()
        scale = close_scale(min(heights) / lines_inside, view.image.shape)
        boxes = boxes_around(
            _painted(
                view, tracks, *((1.0,) if lines_inside > 1 else (NEIGHBOURS, PAST_AN_OPEN_END))
            ),
            view.image.shape,
            scale,
        )
        # In a crop, the detector takes more things for one large letter than it does in the view.
        return self._take_in(self._detect(boxes, scale), set(), least_length=LEAST_CLOSE_LENGTH)

    def search_inside(self, blot: Track) -> None:
        """From afar, the detector takes a small sign for one letter."""
        before = set(self.tracks)
        self.search_closely([blot], LINES_IN_A_BLOT)
        blot.looks.searched_size = blot.size(self.view)
        for track in self.tracks:
            if track not in before:
                track.motion = blot.motion
                track.note_sighting(self.view)
        self.__dict__.pop("rows", None)

    def _search(self, view: View, wanted: Image | None, shaped: set[Track]) -> None:
        if wanted is None or wanted.any():
            scale = coarse_scale(view.image.shape)
            boxes = None if wanted is None else boxes_around(wanted, view.image.shape, scale)
            self._searches += view.motion == "moving"
            zoom = (
                ZOOMS[self._searches % len(ZOOMS)]
                if view.motion == "moving" and self._pause < self._longest_pause()
                else 1.0
            )
            self._take_in(self._detect(boxes, None, zoom), shaped)

    def _detect(
        self, boxes: list[Box] | None, scale: float | None, zoom: float = 1.0
    ) -> list[TextLine]:
        self.detections += 1
        return search(self._detector, self.view.image, boxes, self._roll, scale, zoom)

    def _longest_pause(self) -> float:
        """Searches cost by the image's size, and matter less while there is text in view."""
        has_text = any(track.told and track.in_view and track.is_present for track in self.tracks)
        return MOST_PAUSE * min(self.view.size.max() / WORKING_SIDE, 1) * (1 if has_text else 0.6)

    def _is_search_due(self, view: View) -> bool:
        if any(t.belief.legible and t.born_at >= self._searched.now for t in self.tracks):
            self._pause = LEAST_PAUSE
        waited = view.now - self._searched.now
        hurried = self._shift > SEARCH_SHIFT and waited > LEAST_PAUSE
        return view.motion != "moving" or hurried or waited > self._pause

    def _check(self, view: View, changed: Image | None, turned: bool) -> dict[Track, Comparison]:
        """Align each track with its print. Returns those whose print is no longer what it was."""
        differing, self._smeared = {}, []
        for track in self.tracks:
            track.place(view)
            track.in_view = track.placement is not None
            if track.placement is None:
                continue
            if track.has_moved(view):
                track.moved_at = view.now
            touched = (
                changed is None
                or view.now - track.moved_at < HOLD_AFTER_MOVEMENT
                or track.missing_since is not None
                or bool((_painted(view, [track], 1.0) & changed).any())
            )
            track.motion = view.motion if touched else "still"
            if (
                not touched
                or (track.is_clutter and view.motion == "moving")
                or (comparison := compare(track, track.placement)) is None
            ):
                continue
            self._smeared += [comparison.is_smeared] * bool(
                track.belief.legible and track.is_present
            )
            stays = comparison.differs and (track.retired or view.is_sudden)
            if comparison.likeness > WELL_ALIGNED and not stays:
                track.move(comparison.correction)
                track.place(view)
            if comparison.likeness > RELATED / 2:
                track.sharpness = comparison.sharpness
            # Words that are not yet reported gain more from every view than a small change costs.
            lenient = (turned and not track.is_all_in_view) or (
                not track.told and view.motion == "moving"
            )
            if comparison.likeness < RELATED or (
                comparison.differs
                and not (
                    lenient
                    and (
                        track.is_present or not track.retired and comparison.likeness > WELL_ALIGNED
                    )
                )
            ):
                differing[track] = comparison
            else:
                track.missing_since, track.retired = None, False
                if comparison.likeness > ALIKE:
                    track.confirm(view)
        return differing

    def _is_smeared(self, differing: dict[Track, Comparison], view: View) -> bool:
        """Whether a quick movement has blurred the view, so that it is better passed over."""
        may_wait = (
            view.motion == "moving"
            and view.now - self._sharp_at < LONGEST_SMEAR
            and not view.is_last
        )
        return may_wait and sum(self._smeared) > len(self._smeared) / 2

    def _retire_if_replaced(self, differing: dict[Track, Comparison], view: View) -> bool:
        """When a page is replaced, its tracks out of view are in doubt too."""
        shown = [t for t in self.tracks if t.in_view and t.is_present and t.belief.legible]
        other = [t for t in shown if t in differing and differing[t].likeness < RELATED]
        if sum(len(t.belief.legible) for t in other) <= MOSTLY * sum(
            len(t.belief.legible) for t in shown
        ):
            return False
        for track in self.tracks:
            if not track.in_view or (track in differing and len(other) >= SEVERAL_LINES):
                track.retired = True
            if not track.in_view and not track.is_adrift:
                track.doubted_at = view.now
        self.panorama, self.pages = Panorama(), self.pages + 1
        return True

    def _take_in(
        self, lines: list[TextLine], shaped: set[Track], least_length: float = 0.0
    ) -> set[Track]:
        """Returns the tracks that were detected. Those that are `shaped` already stay as they are."""
        view = self.view
        matches, strays = associate(self.tracks, lines, self.merged)
        for track, own in matches.items():
            # In a moving picture, one odd frame is no change.
            if track not in shaped and not (
                track.missing_since == view.now and view.motion == "moving" and track.told
            ):
                if track.missing_since is not None:
                    track.renew(view.now)
                strays += refit(track, own, view)
                track.detections += 1
                track.confirm(view)
        new = [Track(line, view) for line in strays if line.length > least_length * line.height]
        for track in new if view.motion == "moving" and self._motion.shift > 1 else ():
            track.moved_at = view.now
        if least_length:
            # From nearer by, a line may turn out to be two, or a part of another.
            found = [*matches, *new]
            unconfirmed = [
                t
                for t in self.tracks
                if t.placement and t.belief.words and not t.told and t not in matches
            ]
            self.tracks = [
                t
                for t in self.tracks
                if t not in unconfirmed
                or not any(
                    t.lies_on(f) and f.angular_height < 1.5 * t.angular_height for f in found
                )
            ]
        self.tracks += new
        return {*matches, *new}

    def _note(self, view: View) -> None:
        self._inspected, self._inspected_at, self._exposures = view, view.now, view.exposures
        self.inspections += 1
        self.__dict__.pop("rows", None)
        self.tracks = [track for track in self.tracks if not _is_forgotten(track, view.now)]
        shown = [track for track in self.tracks if track.placement and track.is_present]
        for track in shown:
            track.note_sighting(view)
        if not view.is_last:
            view.thumbnail.attend_to(_painted(view, shown))
            if self._has_head:
                self.panorama.add(view)

    def drop(self, track: Track) -> None:
        self.tracks.remove(track)
        self.__dict__.pop("rows", None)


def _is_forgotten(track: Track, now: float) -> bool:
    if track.missing_since is not None:
        return (
            now - track.missing_since > (MEMORY_SECONDS if track.told else UNTOLD_SECONDS)
            and not track.awaits_report
        )
    if track.misses > track.detections + 1 and track.block is None and not track.belief.legible:
        return True
    if not track.in_view and track.is_adrift:
        behind = track.probes[:, 2].min() <= 0 or track.reckoning.drift > MOST_DRIFT
        return (
            behind
            or now - track.seen_at > (DRIFT_SECONDS if track.told else UNTOLD_SECONDS)
            and not track.awaits_report
        )
    return False


def _painted(view: View, tracks: list[Track], thickness: float = 1.2, beyond: float = 0.0) -> Image:
    """A mask of the tracks' bands, as large as the view's thumbnail."""
    mask = np.zeros(view.thumbnail.ink.shape, np.uint8)
    scale = mask.shape[1] / view.image.shape[1]
    for track in tracks:
        if track.placement is None:
            continue
        line = track.placement.line
        before, after = (
            (line.height * (beyond if is_open else thickness / 2) for is_open in track.open)
            if beyond
            else (line.height / 2,) * 2
        )
        outline = line.outline_between(-before, line.length + after, thickness)
        cv2.fillPoly(mask, [np.rint(outline * scale).astype(np.int32)], (1,))
    return mask
