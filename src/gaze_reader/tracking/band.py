"""The shape of a line of text as rays, so that it may be wider than any view and move with them.

The rays are those of the view in which it was first found. A place is an angle along it there.
"""

import math
from functools import cached_property

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.geometry.kinematics import angle_between
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import shows
from gaze_reader.intervals import Interval, length, shared
from gaze_reader.tracking.view import View

# In line heights: the half of the print that must be in view to read it, and how far past its
# end the view must reach to show that a line ends there.
LEGIBLE_HALF, CLEARANCE = 0.17, 0.6
# Knots are at most so many pixels apart, so that a lens may bend the band between them.
KNOT_PIXELS = 80
MOST_PROBES = 8


class Band:
    """`warp` turns its own rays into those of the newest view, where it has a `placement`.

    `extent` and `height` are in places. An end is `open` if the line may go on out of view.
    """

    extent: Interval
    height: float
    _places: Floats

    def __init__(self, line: TextLine, view: View) -> None:
        self.warp = np.eye(3)
        start, middle, end = view.camera.rays(line.at(np.array([0, 0.5, 1]) * line.length))
        forward = end - start - (end - start) @ middle * middle
        self._axes = np.array([forward / np.linalg.norm(forward), middle])
        steps = np.array([(0, 0), (1, 0), (0, 1)]) * line.height / 2
        self._square = view.camera.rays(line.at(line.length / 2) + steps)
        self.score, self.open = line.score, [False, False]
        self.placement: Placement | None = None
        self.reshape(line, view, None)

    def move(self, motion: Floats) -> None:
        warp = motion @ self.warp
        self.warp, self.placement = warp / np.cbrt(np.linalg.det(warp)), None

    def place(self, view: View) -> None:
        """Find its `placement`, which is None unless the view shows some of it."""
        self.placement, rays = None, self._edges @ self.warp.T
        pixels = view.camera.pixels(rays)
        near = ((np.abs(pixels / view.size - 0.5) < 1).all(axis=2) & (rays[..., 2] > 0)).all(axis=1)
        if near.sum() < 2:
            return
        line = TextLine.along_edges(pixels[near, 0], pixels[near, 1], self.score)
        if min(line.heights.min(), line.length) >= 2:
            placement = Placement(self, view, line)
            self.placement = (
                placement if length(shared(placement.visible, self.extent)) > 0 else None
            )

    def reshape(self, line: TextLine, view: View, kept: Interval | None) -> None:
        """Take the shape of a detection, and keep the old one beyond it as far as `kept` goes."""
        along = np.linspace(0, line.length, 2 + int(line.length / KNOT_PIXELS))
        along = along if len(along) > len(line.knots) else line.knots
        pixels = np.stack([line.at(along, side) for side in (-0.5, 0.5)], axis=1)
        edges = view.camera.rays(pixels) @ np.linalg.inv(self.warp).T
        edges /= np.linalg.norm(edges, axis=-1, keepdims=True)
        places = self.place_of(view.camera.rays(line.at(along)))
        self.height = float(places[-1] - places[0]) * line.height / line.length
        beyond = line.at([-CLEARANCE * line.height, line.length + CLEARANCE * line.height])
        is_open, extra = (~shows(view, beyond)).tolist(), np.empty(0)
        if kept:
            old = np.r_[kept, self._places[(self._places > kept[0]) & (self._places < kept[1])]]
            extra = old[(old < places[0] - self.height / 2) | (old > places[-1] + self.height / 2)]
            for end, way in enumerate((-1, 1)):
                # The view that reached furthest along the line knows best whether it goes on.
                further = way * (kept[end] - places[-end]) / self.height
                if further > -0.5:
                    is_open[end] = self.open[end] and (is_open[end] or further > 0.5)
        if len(extra):
            old_edges = np.stack([self.own_rays(extra, side) for side in (-0.5, 0.5)], axis=1)
            places, order = np.unique(np.r_[places, extra], return_index=True)
            edges = np.vstack([edges, old_edges])[order]
        self._places, self._edges, self.open = places, edges, is_open
        self.extent = float(places[0]), float(places[-1])
        count = int(np.clip(self.aspect, 3, MOST_PROBES))
        self._probes = self.own_rays(np.linspace(*self.extent, 2 * count + 1)[1::2])
        middle = np.r_[sum(self.extent) / 2]
        self._upright = np.vstack([self.own_rays(middle, side) for side in (-0.5, 0.5)])
        self.placement = Placement(self, view, line)
        if len(extra):
            self.place(view)

    @property
    def aspect(self) -> float:
        return length(self.extent) / self.height

    @property
    def probes(self) -> Floats:
        """A few rays along it, by which it is followed."""
        return self._probes @ self.warp.T

    @property
    def angular_height(self) -> float:
        """In the newest view."""
        top, bottom = self._upright @ self.warp.T
        return angle_between(top, bottom)

    @property
    def is_all_in_view(self) -> bool:
        if self.placement is None:
            return False
        start, end = self.placement.visible
        return start < self.extent[0] + self.height and end > self.extent[1] - self.height

    def size(self, view: View) -> float:
        """Its first height in pixels, times how much its area in the view has grown on a side."""
        corner, right, below = view.camera.pixels(self._square @ self.warp.T)
        (a, b), (c, d) = right - corner, below - corner
        return 2 * math.sqrt(abs(a * d - b * c))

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

    def holds(self, rays: Floats, extent: Interval, height: float = 0.0) -> bool:
        """Whether any of the rays falls on a stretch of its band."""
        places = self.place_of(rays)
        unit = rays / np.linalg.norm(rays, axis=1, keepdims=True)
        near = (
            np.linalg.norm(unit - self.rays(places), axis=1) < max(self.angular_height, height) / 2
        )
        return bool((near & (places > extent[0]) & (places < extent[1])).any())

    def lies_on(self, other: "Band") -> bool:
        return self.holds(other.probes, self.extent) or other.holds(self.probes, other.extent)


class Placement:
    """A band in one view: its `line` there, and which of its places are `visible`."""

    def __init__(self, band: Band, view: View, line: TextLine) -> None:
        self.view, self.line, self.is_read = view, line, False
        self._arcs = np.r_[-3 * line.height, line.knots, line.length + 3 * line.height]
        self._places = band.place_of(view.camera.rays(line.at(self._arcs)))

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
        return self.places((along[shown][0], along[shown][-1]))
