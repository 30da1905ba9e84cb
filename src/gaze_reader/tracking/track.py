"""A line of text that keeps its identity from view to view. Times are by the stream's clock."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.belief.line import SURE, LineBelief, Reading
from gaze_reader.geometry.kinematics import angle_between
from gaze_reader.geometry.lines import SURE_SCORE, TextLine
from gaze_reader.intervals import Interval, contains, grown, hull, length, overlap, shared
from gaze_reader.tracking import patches
from gaze_reader.tracking.band import Band
from gaze_reader.tracking.patches import AMPLE_HEIGHT, Patch, Sighting
from gaze_reader.tracking.view import Snapshot, View

# In heights.
SHORTEST_WORD, WORDY = 0.6, 2.0
# Below this many pixels high, a look that finds no letters does not show that there are none.
LEGIBLE_HEIGHT = 22
# By so much a view's quality must rise to count as better, and the print's size to count as nearer.
IMPROVEMENT, GROWTH = 1.12, 1.04
MOST_REPEATS = 5
# A reading counts by this power of its view's quality, so a sharp one outweighs several poor ones.
QUALITY_POWER = 3
# Among moving shapes, one that looks just like a letter is print no more often than this.
LONE_LETTER = 0.5


class Told(NamedTuple):
    """A word as it was reported."""

    text: str
    confidence: float
    place: Interval


@dataclass
class Reckoning:
    """How far a track's place can be trusted since it was last confirmed, in `view` with `warp`.

    `drift` is in radians. `velocity` is its own then, on the plane z = 1.
    """

    view: Snapshot | None
    warp: Floats
    velocity: Points
    drift: float = 0.0
    was_jolted: bool = False
    relocations: int = 0


@dataclass
class LookedAt:
    """The looks that a belief rests on: what their views showed, and the best `quality` of them.

    `repeats` counts looks since that last rose, and `fruitless` those that found no letters.
    """

    shown: list[Interval] = field(default_factory=list)
    quality: float = 0.0
    repeats: int = 0
    fruitless: int = 0
    at_rest: bool = False
    searched_size: float = 0.0


@dataclass
class Approach:
    """When a track last came nearer or further into view, and how far it has been from the edge."""

    improved_at: float
    largest: float = 0.0
    widest: float = 0.0
    clearances: list[tuple[float, float]] = field(default_factory=list)


class Track(Band):
    """A band with a belief, and with what has been `told` of it.

    It is `missing_since` its pixels stopped matching, and `retired` once its page is replaced.
    One that `is_adrift` was last seen in a moving picture. `change` says how its pixels differ from
    those that were told.
    """

    def __init__(self, line: TextLine, view: View) -> None:
        super().__init__(line, view)
        self.born_at = self.seen_at = self.told_at = view.now
        self.detections, self.misses = 1, 0
        self.in_view, self.motion, self.is_adrift = True, view.motion, view.motion == "moving"
        self.retired = self.is_covered = False
        self.doubted_at: float | None = None
        self.sharpness, self.velocity = 1.0, np.zeros(2)
        self.moved_at, self._seen_along = -math.inf, self.probes[0]
        self.best = Sighting(view.time, view.camera, self.warp)
        self.told: list[Told] = []
        self.told_quality, self.is_told_in_part, self.was_told_open = 0.0, False, False
        self.block: int | None = None
        self.change: Literal["", "rewritten", "covered"] = ""
        self.confirm(view)
        self.renew(view.now)

    def renew(self, now: float) -> None:
        """Changed pixels start a fresh belief."""
        self.belief, self.looks, self.approach = LineBelief(), LookedAt(), Approach(now)
        self.patches: list[Patch] = []
        self.missing_since: float | None = None
        self.awaits_report = False
        if self.told:
            self.change = "covered" if self.is_covered or self.change == "covered" else "rewritten"

    def confirm(self, view: View) -> None:
        """It is surely where it is taken to be."""
        self.reckoning = Reckoning(None if view.is_last else view.key, self.warp, self.velocity)

    def release(self) -> None:
        """It is no longer tracked, though words and looks may still refer to it."""
        self.patches, self.placement, self.reckoning.view = [], None, None
        self.retired = True

    def lose(self, now: float, covered: bool = False) -> None:
        self.is_covered = covered
        self.missing_since = now if self.missing_since is None else self.missing_since

    def has_moved(self, view: View) -> bool:
        """By a pixel or so, since it was last seen."""
        return angle_between(self.probes[0], self._seen_along) * view.small_camera.fx > 1

    def note_sighting(self, view: View) -> None:
        assert self.placement
        approach, size = self.approach, min(self.size(view), AMPLE_HEIGHT)
        shown = length(shared(self.placement.visible, self.extent))
        if size > GROWTH * approach.largest or shown > approach.widest + self.height:
            approach.improved_at = view.now
            approach.largest, approach.widest = (
                max(size, approach.largest),
                max(shown, approach.widest),
            )
        middle = view.camera.pixels(self.probes.mean(axis=0))
        clearance = float(np.minimum(middle, view.size - middle).min()) / self.placement.line.height
        approach.clearances = [*approach.clearances[-7:], (view.now, clearance)]
        if not self.change:
            self.told_quality = self.quality(view)
        self.seen_at, self._seen_along = view.now, self.probes[0]
        self.is_adrift, self.doubted_at = view.motion == "moving", None
        if not view.is_last and (
            self.reckoning.view is view.key or not (self.patches and self.is_adrift)
        ):
            self.patches = patches.with_view(self.patches, self, self.sharpness)

    def quality(self, view: View) -> float:
        return patches.quality(self, view, self.sharpness)

    def is_better_in(self, view: View) -> bool:
        """Than in any view that has been read."""
        return self.quality(view) > IMPROVEMENT * self.looks.quality

    def may_gain_from(self, view: View) -> bool:
        may_be_text = self.belief.words or (not self.is_clutter and self.score >= SURE_SCORE)
        repeats = (1 if self.is_settled else MOST_REPEATS) if may_be_text else 0
        return bool(self.unread) or self.is_better_in(view) or self.looks.repeats < repeats

    def has_tried(self, span: Interval) -> bool:
        """Whether some view that showed all of it has been read."""
        return any(contains(grown(shown, self.height / 5), span) for shown in self.looks.shown)

    def take_readings(
        self,
        span: Interval,
        shown: Interval,
        readings: list[Reading],
        sighting: Sighting,
        quality: float,
    ) -> None:
        looks, is_legible = self.looks, self.angular_height * sighting.camera.fx > LEGIBLE_HEIGHT
        self.belief.add(span, readings, quality**QUALITY_POWER)
        if quality >= looks.quality or not self.is_settled:
            self.best = sighting
        if quality > IMPROVEMENT * looks.quality:
            looks.quality, looks.repeats = quality, 0
        else:
            looks.repeats += contains(shown, self.extent)
        looks.shown = [*looks.shown[-30:], shown]
        looks.fruitless = 0 if readings else looks.fruitless + is_legible
        looks.at_rest |= self.motion == "still" and bool(readings or not self.belief.words)
        self.awaits_report = True

    def tell(self, told: list[Told], revision: bool) -> None:
        is_new = revision or not self.told
        if is_new or [word.text for word in told] == [word.text for word in self.belief.legible]:
            self.told_quality = self.looks.quality
            self.change, self.is_told_in_part = "", self.is_cut and (is_new or self.is_told_in_part)
        self.told, self.told_at, self.awaits_report = told, self.seen_at, False

    def absorb(self, other: "Track") -> None:
        """Take over another piece of the same line."""

        def moved(interval: Interval) -> Interval:
            start, end = self.place_of(other.rays(interval)).tolist()
            return start, end

        if other.is_present and self.is_present:
            self.belief.absorb(other.belief, moved)
        told = [word._replace(place=moved(word.place)) for word in other.told]
        told = [
            word for word in told if not any(overlap(word.place, own.place) for own in self.told)
        ]
        self.told = sorted([*self.told, *told], key=lambda word: word.place)
        self.change = (
            self.change or other.change or ("rewritten" if told and not other.is_present else "")
        )
        self.awaits_report |= other.awaits_report
        self.block = other.block if self.block is None else self.block

    def trade_identity(self, other: "Track") -> None:
        """Each takes on what was told of the other, whose print it turns out to be on."""
        self.told, other.told = other._told_along(self), self._told_along(other)
        self.block, other.block = other.block, self.block
        self.is_told_in_part, other.is_told_in_part = other.is_told_in_part, self.is_told_in_part
        self.change = other.change = ""

    def _told_along(self, other: "Track") -> list[Told]:
        places = (np.interp(word.place, self.extent, other.extent).tolist() for word in self.told)
        return [
            word._replace(place=(start, end))
            for word, (start, end) in zip(self.told, places, strict=True)
        ]

    @property
    def is_present(self) -> bool:
        return self.missing_since is None and not self.retired

    @property
    def is_there(self) -> bool:
        """Whether it is in view, or else where a turn of the head will find it."""
        return self.is_present and (self.in_view or not self.is_adrift)

    @property
    def unread(self) -> list[Interval]:
        return self.belief.unread(self.extent, SHORTEST_WORD * self.height)

    @property
    def trusted(self) -> Interval | None:
        """The stretch that holds words which are sure, or have been reported."""
        places = [word.place for word in self.belief.legible if word.confidence >= SURE]
        places += [word.place for word in self.told]
        return hull(places) if places else None

    @property
    def is_cut(self) -> bool:
        """Whether some of its print has not been seen whole."""
        return any(not word.is_whole for word in self.belief.words)

    @property
    def is_clipped(self) -> bool:
        """Whether an edge has touched each of its words, in the best view of them."""
        return all(word.best.word.whole < 1 for word in self.belief.words)

    @property
    def is_settled(self) -> bool:
        words = self.belief.words
        return bool(words) and not self.unread and all(word.confidence >= SURE for word in words)

    @property
    def is_print(self) -> bool:
        """Whether it is surely text, read or not."""
        legible = self.belief.legible
        if self.told or any(word.confidence >= SURE and len(word.text) > 2 for word in legible):
            return True
        has_letters = self.aspect > WORDY or any(word.text for word in self.belief.words)
        confirmed = self.motion != "moving" or self.detections > 3 * (1 + self.misses)
        return confirmed and bool(legible or (self.score >= SURE_SCORE and has_letters))

    @property
    def is_lone_letter(self) -> bool:
        """Whether moving frames alone have shown it, and only one character in it."""
        return not self.looks.at_rest and sum(len(word.text) for word in self.belief.words) == 1

    @property
    def is_clutter(self) -> bool:
        """Whether it has been looked at, and no letters were found."""
        benefit_of_doubt = 2 if self.aspect > WORDY and self.score >= SURE_SCORE else 0
        return self.looks.fruitless > benefit_of_doubt and not (self.belief.words or self.told)

    @property
    def is_wanted(self) -> bool:
        """Whether it is in view, and has more to report."""
        has_more = (
            self.awaits_report or not self.belief.examined or bool(self.told and any(self.open))
        )
        return self.in_view and self.is_present and has_more and not self.is_clutter
