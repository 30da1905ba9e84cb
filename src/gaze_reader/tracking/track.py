"""A line of text that keeps its identity from view to view.

Its shape is held as rays of the view in which it was first found, so it may be wider than any view.
A place on it is an angle along it in that view.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.belief.line import SURE, Interval, LineBelief, Reading, overlap
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.kinematics import angle_between
from gaze_reader.geometry.lines import SURE_SCORE, TextLine
from gaze_reader.geometry.strips import shows
from gaze_reader.tracking.view import Snapshot, View

# In line heights: the half of the print that must be in view to read it, and how far past its
# end the view must reach to show that a line ends there.
LEGIBLE_HALF, CLEARANCE = 0.17, 0.6
# Knots are at most so many pixels apart, so that a lens may bend the band between them.
KNOT_PIXELS = 80
MOST_PROBES, MOST_REPEATS = 8, 5
# Print gains nothing from being higher than this many pixels.
AMPLE_HEIGHT = 48
# Below this many, a look that finds no letters does not show that there are none.
LEGIBLE_HEIGHT = 22
IMPROVEMENT, GROWTH = 1.12, 1.04
# In heights.
SHORTEST_WORD, WORDY = 0.6, 2.0


class Told(NamedTuple):
    """A word as it was reported."""

    text: str
    confidence: float
    place: Interval


class Sighting(NamedTuple):
    """A frame, and the track's `warp` in it."""

    time: float
    camera: Camera
    warp: Floats


class Fix(NamedTuple):
    """The last view in which a track was surely in its place, and its `warp` there."""

    view: Snapshot
    warp: Floats


@dataclass(frozen=True, eq=False)
class Patch:
    """A track's pixels in one view: a crop whose corner is at `origin`, showing `places`."""

    image: Image
    origin: Points
    sighting: Sighting
    places: Interval
    sharpness: float
    size: float
    quality: float

    def pixels(self, rays: Floats) -> Points:
        """Where rays of the track's own lie in the crop."""
        return self.sighting.camera.pixels(rays @ self.sighting.warp.T) - self.origin


class Track:
    """`warp` turns its own rays into those of the newest view. Times are by the stream's clock."""

    def __init__(self, line: TextLine, view: View) -> None:
        self.warp = np.eye(3)
        start, middle, end = view.camera.rays(line.at(np.array([0, 0.5, 1]) * line.length))
        forward = end - start - (end - start) @ middle * middle
        self._axes = np.array([forward / np.linalg.norm(forward), middle])
        side = line.height / 2
        self._square = view.camera.rays(
            line.at(line.length / 2) + np.r_[[[0, 0]], side * np.eye(2)]
        )
        self.score = line.score
        self.open = [False, False]
        """Whether each end ran out of the view, so that the line may go on."""
        self.extent: Interval
        self.placement: Placement | None = None
        self.sharpness = 1.0
        """Of the newest view of it, against the first."""
        self.born_at = self.seen_at = view.now
        self.best = Sighting(view.time, view.camera, self.warp)
        self.detections, self.misses = 1, 0
        self.in_view, self.motion = True, view.motion
        self.is_adrift = view.motion == "moving"
        self.missing_since: float | None = None
        self.doubted_at: float | None = None
        self.retired = False
        """Its page has been replaced, so nothing but its own pixels can bring it back."""
        self.told: list[Told] = []
        self.told_quality = 0.0
        self.block: int | None = None
        self.was_told_cut = self.is_told_in_part = False
        self._clearance: list[tuple[float, float]] = []
        self.is_covered = False
        self.change = ""
        self.searched_size = 0.0
        self.velocity = np.zeros(2)
        """On the plane z = 1, beside that of the picture as a whole."""
        self._sighted, self.moved_at = self.warp, -math.inf
        self.confirm(view)
        self.renew(view.now)
        self.reshape(line, view, None)

    def renew(self, now: float) -> None:
        """Changed pixels start a fresh belief."""
        self.belief = LineBelief()
        self.patches: list[Patch] = []
        self.tried: list[Interval] = []
        self.scanned: Placement | None = None
        self.scanned_quality = self._largest = self._widest = 0.0
        self.repeats = self.fruitless = 0
        self.improved_at, self.missing_since = now, None
        self.awaits_report = self.was_read_still = False
        covered = self.is_covered or self.change == "covered"
        self.change = ("covered" if covered else "rewritten") if self.told else ""
        """How its pixels have changed since it was told, if they have."""

    def confirm(self, view: View) -> None:
        """It is surely where it is taken to be."""
        self.fix = None if view.is_last else Fix(view.key, self.warp)
        self.sure_velocity = self.velocity
        self.drift, self.relocations, self.was_jolted = 0.0, 0, False

    def has_moved(self, view: View) -> bool:
        """By a pixel or so, since it was last seen."""
        ray = self._probes[0]
        return angle_between(self.warp @ ray, self._sighted @ ray) * view.small_camera.fx > 1

    def lose(self, now: float, covered: bool = False) -> None:
        self.is_covered = covered
        self.missing_since = now if self.missing_since is None else self.missing_since

    def note_sighting(self, view: View) -> None:
        assert self.placement
        start, end = self.placement.visible
        shown = min(end, self.extent[1]) - max(start, self.extent[0])
        size = min(self.size(view), AMPLE_HEIGHT)
        if size > GROWTH * self._largest or shown > self._widest + self.height:
            self.improved_at = view.now
            self._largest, self._widest = max(size, self._largest), max(shown, self._widest)
        self._sighted = self.warp
        self.seen_at, self.is_adrift, self.doubted_at = view.now, view.motion == "moving", None
        middle = view.camera.pixels(self.probes.mean(axis=0))
        self._clearance = [
            *self._clearance[-7:],
            (view.now, float(np.minimum(middle, view.size - middle).min())),
        ]
        is_fixed = self.fix is not None and not view.is_last and self.fix.view is view.key
        if not view.is_last and (is_fixed or not self.patches or view.motion != "moving"):
            self.keep_pixels(view)

    def is_coming_in(self, view: View, seconds: float) -> bool:
        """Whether it is new, or has lately been moving away from the edge of the view."""
        assert self.placement or self._clearance
        recent = [room for time, room in self._clearance if view.now - time <= seconds]
        return view.now - self.born_at < seconds or (
            bool(recent) and recent[-1] - recent[0] > self.angular_height * view.camera.fx / 2
        )

    def take_readings(
        self,
        span: Interval,
        tried: Interval,
        readings: list[Reading],
        sighting: Sighting,
        quality: float,
    ) -> None:
        better = quality > IMPROVEMENT * self.scanned_quality
        self.belief.add(span, readings, quality**3)
        self.tried = [*self.tried[-30:], tried]
        self.repeats = (
            0
            if better
            else self.repeats
            + (span[1] - span[0] > 0 and tried[0] < self.extent[0] and tried[1] > self.extent[1])
        )
        self.fruitless = (
            0
            if readings
            else self.fruitless + (self.angular_height * sighting.camera.fx > LEGIBLE_HEIGHT)
        )
        if quality >= self.scanned_quality or not self.is_settled:
            self.best = sighting
        self.scanned_quality = (
            max(quality, self.scanned_quality) if better else self.scanned_quality
        )
        self.awaits_report = True
        self.was_read_still |= self.motion == "still"

    def may_gain_from(self, view: View) -> bool:
        if self.unread or self.quality(view) > IMPROVEMENT * self.scanned_quality:
            return True
        return (
            bool(self.belief.words) or not self.is_clutter and self.score >= SURE_SCORE
        ) and self.repeats < (1 if self.is_settled else MOST_REPEATS)

    def has_tried(self, span: Interval) -> bool:
        """Whether some view that showed all of it has been read."""
        slack = self.height / 5
        return any(start - slack < span[0] and span[1] < end + slack for start, end in self.tried)

    def tell(self, told: list[Told], revision: bool) -> None:
        if (
            revision
            or not self.told
            or [w.text for w in told] == [w.text for w in self.belief.legible]
        ):
            self.change, self.told_quality = (
                "",
                max(self.scanned_quality, self.told_quality * (not revision)),
            )
            self.is_told_in_part = self.is_cut and (
                self.is_told_in_part or not self.told or revision
            )
        self.told, self.awaits_report = told, False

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

    def succeed(self, old: "Track") -> None:
        """Carry on from a track of the same print that was lost."""
        scale = (self.extent[1] - self.extent[0]) / (old.extent[1] - old.extent[0])
        self.told = [
            word._replace(
                place=tuple(self.extent[0] + (end - old.extent[0]) * scale for end in word.place)
            )
            for word in old.told
        ]
        self.block, self.is_told_in_part = old.block, old.is_told_in_part

    def holds(self, rays: Floats, extent: Interval, height: float = 0.0) -> bool:
        """Whether any of the rays falls on a stretch of its band."""
        places = self.place_of(rays)
        unit = rays / np.linalg.norm(rays, axis=1, keepdims=True)
        near = (
            np.linalg.norm(unit - self.rays(places), axis=1) < max(self.angular_height, height) / 2
        )
        return bool((near & (places > extent[0]) & (places < extent[1])).any())

    def lies_on(self, other: "Track") -> bool:
        return self.holds(other.probes, self.extent) or other.holds(self.probes, other.extent)

    @property
    def is_present(self) -> bool:
        return self.missing_since is None and not self.retired

    @property
    def angular_height(self) -> float:
        """In the newest view."""
        top, _, bottom = self._square @ self.warp.T
        return 2 * angle_between(top, bottom)

    @property
    def unread(self) -> list[Interval]:
        return self.belief.unread(self.extent, SHORTEST_WORD * self.height)

    @property
    def inked(self) -> Interval:
        places = [word.place for word in self.told]
        return (places[0][0], places[-1][1]) if places and not self.is_told_in_part else self.extent

    @property
    def is_cut(self) -> bool:
        """Whether some of its print has not been seen whole."""
        return any(not word.is_whole for word in self.belief.words)

    @property
    def is_print(self) -> bool:
        """Whether it is surely text, read or not."""
        legible = self.belief.legible
        if self.told or any(word.confidence >= SURE and len(word.text) > 2 for word in legible):
            return True
        wordy = self.extent[1] - self.extent[0] > WORDY * self.height
        has_letters = any(word.text for word in self.belief.words)
        confirmed = self.motion != "moving" or self.detections > 3 * (1 + self.misses)
        return confirmed and bool(legible or (self.score >= SURE_SCORE and (wordy or has_letters)))

    @property
    def is_clutter(self) -> bool:
        """Whether it has been looked at, and no letters were found."""
        wordy = self.extent[1] - self.extent[0] > WORDY * self.height and self.score >= SURE_SCORE
        return self.fruitless > 2 * wordy and not self.belief.words and not self.told

    @property
    def is_settled(self) -> bool:
        words = self.belief.words
        return bool(words) and not self.unread and all(word.confidence >= SURE for word in words)

    @property
    def is_wanted(self) -> bool:
        """Whether it is in view, and has yet to be reported."""
        return (
            self.in_view
            and self.is_present
            and (
                self.awaits_report or not self.belief.examined or bool(self.told and any(self.open))
            )
            and not self.is_clutter
        )

    @property
    def is_leaving(self) -> bool:
        """Whether the edge of the view now cuts words that were seen whole."""
        if self.placement is None or not self.belief.words:
            return False
        ends = self.rays((self.belief.words[0].place[0], self.belief.words[-1].place[1]))
        return not self.placement.view.camera.shows(ends).all()

    @property
    def is_all_in_view(self) -> bool:
        if self.placement is None:
            return False
        start, end = self.placement.visible
        return start < self.extent[0] + self.height and end > self.extent[1] - self.height

    @property
    def trusted(self) -> Interval | None:
        """The stretch that holds words which are sure, or have been reported."""
        places = [word.place for word in self.belief.legible if word.confidence >= SURE]
        places += [word.place for word in self.told]
        return (min(places)[0], max(end for _, end in places)) if places else None

    def places_of(self, pixels: Points, view: View) -> Floats:
        return self.place_of(view.camera.rays(pixels))

    def place_of(self, rays: Floats) -> Floats:
        """The places of rays of the newest view."""
        along, out = (rays @ np.linalg.inv(self.warp).T @ self._axes.T).T
        return np.arctan2(along, out)

    def own_rays(self, places: Floats, across: float = 0.0) -> Floats:
        """At each place, `across` heights below the spine; carried on straight past the ends."""
        band = self._edges[:, 0] * (0.5 - across) + self._edges[:, 1] * (0.5 + across)
        within = np.clip(places, self._places[0], self._places[-1])
        rays = np.column_stack([np.interp(within, self._places, part) for part in band.T])
        turn, (along, out) = places - within, (rays @ self._axes.T).T
        cos, sin = np.cos(turn) - 1, np.sin(turn)
        return (
            rays + np.column_stack([along * cos + out * sin, out * cos - along * sin]) @ self._axes
        )

    def rays(self, places: Floats | Interval, across: float = 0.0) -> Floats:
        """The same, as unit rays of the newest view."""
        rays = self.own_rays(np.asarray(places, float), across) @ self.warp.T
        return rays / np.linalg.norm(rays, axis=1, keepdims=True)

    def outline(self, extent: Interval, thickness: float = 1.0) -> Floats:
        """Rays around a stretch, clockwise from the top of its start."""
        inner = self._places[(self._places > extent[0]) & (self._places < extent[1])]
        places = np.r_[extent[0], inner, extent[1]]
        return np.vstack(
            [self.rays(places, -thickness / 2), self.rays(places[::-1], thickness / 2)]
        )

    def quality(self, view: View) -> float:
        """How well the view shows it: by its size, its sharpness and the frames averaged."""
        return min(self.size(view), AMPLE_HEIGHT) * self.sharpness * view.exposures**0.25

    def size(self, view: View) -> float:
        corner, right, below = view.camera.pixels(self._square @ self.warp.T)
        (a, b), (c, d) = right - corner, below - corner
        height = 2 * math.sqrt(abs(a * d - b * c))
        return height

    def reshape(self, line: TextLine, view: View, kept: Interval | None) -> None:
        """Take the shape of a detection, and keep the old one beyond it as far as `kept` goes."""
        along = np.linspace(0, line.length, 2 + int(line.length / KNOT_PIXELS))
        along = along if len(along) > len(line.knots) else line.knots
        pixels = np.stack([line.at(along, side) for side in (-0.5, 0.5)], axis=1)
        edges = view.camera.rays(pixels) @ np.linalg.inv(self.warp).T
        edges /= np.linalg.norm(edges, axis=-1, keepdims=True)
        places = self.places_of(line.at(along), view)
        if places[0] > places[-1]:
            places, edges = places[::-1], edges[::-1, ::-1]
        self.height = float(places[-1] - places[0]) * line.height / line.length
        """In places."""
        beyond = line.at([-CLEARANCE * line.height, line.length + CLEARANCE * line.height])
        is_open = (~shows(view, beyond)).tolist()
        extra = np.empty(0)
        if kept:
            old = np.r_[kept, self._places[(self._places > kept[0]) & (self._places < kept[1])]]
            extra = old[(old < places[0] - self.height / 2) | (old > places[-1] + self.height / 2)]
            for end, way in enumerate((-1, 1)):
                further = way * (self.extent[end] - places[-end]) / self.height
                if way * (kept[end] - places[-end]) > -self.height / 2 and further > -0.5:
                    is_open[end] = self.open[end] and (is_open[end] or further > 0.5)
        if len(extra):
            old_edges = np.stack([self.own_rays(extra, side) for side in (-0.5, 0.5)], axis=1)
            places, order = np.unique(np.r_[places, extra], return_index=True)
            edges = np.vstack([edges, old_edges])[order]
        self._places, self._edges, self.open = places, edges, is_open
        self.extent = float(places[0]), float(places[-1])
        self.belief.trim((self.extent[0] - self.height, self.extent[1] + self.height / 2))
        count = int(np.clip((places[-1] - places[0]) / self.height, 3, MOST_PROBES))
        self._probes = self.own_rays(np.linspace(*self.extent, 2 * count + 1)[1::2])
        self.placement = self._placed(view) if len(extra) else Placement(self, view, line)

    @property
    def probes(self) -> Floats:
        """A few rays along it, by which it is followed."""
        return self._probes @ self.warp.T

    def move(self, motion: Floats) -> None:
        warp = motion @ self.warp
        self.warp, self.placement = warp / np.cbrt(np.linalg.det(warp)), None

    def place(self, view: View) -> None:
        self.placement = self._placed(view)

    def _placed(self, view: View) -> "Placement | None":
        rays = self._edges @ self.warp.T
        pixels = view.camera.pixels(rays)
        near = ((np.abs(pixels / view.size - 0.5) < 1).all(axis=2) & (rays[..., 2] > 0)).all(axis=1)
        if near.sum() < 2:
            return None
        line = TextLine.along_edges(pixels[near, 0], pixels[near, 1], self.score)
        if line.heights.min() < 2 or line.length < 2:
            return None
        placement = Placement(self, view, line)
        start, end = placement.visible
        return placement if min(end, self.extent[1]) - max(start, self.extent[0]) > 0 else None

    def keep_pixels(self, view: View) -> None:
        """Its best pixels are kept, and those of any stretch that they do not show."""
        assert self.placement
        line, (start, end) = self.placement.line, self.placement.visible
        quality, slack = self.quality(view), self.height / 2
        for patch in self.patches:
            holds_it = patch.places[0] < start + slack and patch.places[1] > end - slack
            if holds_it and quality < 1.05 * patch.quality and self.size(view) > 0.7 * patch.size:
                return
        outline = line.outline_between(-2 * line.height, line.length + 2 * line.height, 2.6)
        low, high = (
            np.clip(each, 0, view.size).astype(int) for each in (outline.min(0), outline.max(0) + 1)
        )
        crop = view.image[low[1] : high[1], low[0] : high[0]].copy()
        sighting = Sighting(view.time, view.camera, self.warp)
        others = [
            p for p in self.patches if p.places[0] < start - slack or p.places[1] > end + slack
        ]
        self.patches = [
            *_thinned(others, (start, end)),
            Patch(crop, low, sighting, (start, end), self.sharpness, self.size(view), quality),
        ]


def _thinned(patches: list[Patch], newest: Interval) -> list[Patch]:
    """Without the last one, if those before and after it share half of what it shows."""
    if len(patches) < 2:
        return patches
    before, last = patches[-2].places, patches[-1].places
    shared = min(before[1], newest[1]) - max(before[0], newest[0])
    within = min(before[0], newest[0]) <= last[0] and last[1] <= max(before[1], newest[1])
    return patches[:-1] if within and shared > (last[1] - last[0]) / 2 else patches[-24:]


class Placement:
    """A track in one view: its `line` there, and which of its places are `visible`."""

    def __init__(self, track: Track, view: View, line: TextLine) -> None:
        self.view, self.line = view, line
        self._arcs = np.r_[-3 * line.height, line.knots, line.length + 3 * line.height]
        self._places = track.places_of(line.at(self._arcs), view)

    def arcs(self, places: Interval) -> Interval:
        start, end = np.interp(places, self._places, self._arcs).tolist()
        return start, end

    def places(self, arcs: Interval) -> Interval:
        start, end = np.interp(arcs, self._arcs, self._places).tolist()
        return start, end

    @cached_property
    def visible(self) -> Interval:
        """It reaches a height past the line's ends, where the view does."""
        line = self.line
        along = np.linspace(-line.height, line.length + line.height, 4 + int(line.length / 2))
        shown = shows(self.view, line.at(along, -LEGIBLE_HALF))
        shown &= shows(self.view, line.at(along, LEGIBLE_HALF))
        if not shown.any():
            return math.inf, -math.inf
        return self.places(along[shown][[0, -1]])
