"""A track's best pixels so far."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.intervals import Interval, contains, grown, hull, length, shared
from gaze_reader.tracking.band import Band
from gaze_reader.tracking.view import View

# Print gains nothing from being higher than this many pixels.
AMPLE_HEIGHT = 48
# A view replaces a patch if it is this much better, or so much smaller that they hardly compare.
BETTER, SMALLER = 1.05, 0.7
# In line heights: the crop's margin at each end, and its height.
MARGIN, THICKNESS = 2.0, 2.6
MOST_PATCHES = 24


class Sighting(NamedTuple):
    """A frame, and a band's `warp` in it."""

    time: float
    camera: Camera
    warp: Floats

    def pixels(self, own_rays: Floats) -> Points:
        return self.camera.pixels(own_rays @ self.warp.T)

    def own_rays(self, pixels: Points) -> Floats:
        return self.camera.rays(pixels) @ np.linalg.inv(self.warp).T


@dataclass(frozen=True, eq=False)
class Patch:
    """A crop whose corner is at `origin`, showing some `places` of a band."""

    image: Image
    origin: Points
    sighting: Sighting
    places: Interval
    sharpness: float
    size: float
    quality: float

    def pixels(self, own_rays: Floats) -> Points:
        return self.sighting.pixels(own_rays) - self.origin


def quality(band: Band, view: View, sharpness: float) -> float:
    """How well a view shows a band: by its size, its sharpness and the frames averaged."""
    return min(band.size(view), AMPLE_HEIGHT) * sharpness * view.exposures**0.25


def with_view(patches: list[Patch], band: Band, sharpness: float) -> list[Patch]:
    """The patches, with the band's present view if that is better or shows more of it."""
    assert band.placement
    view, line, shown = band.placement.view, band.placement.line, band.placement.visible
    size, worth, slack = band.size(view), quality(band, view, sharpness), band.height / 2
    for patch in patches:
        is_as_good = worth < BETTER * patch.quality and size > SMALLER * patch.size
        if is_as_good and contains(grown(patch.places, slack), shown):
            return patches
    outline = line.outline_between(*grown((0, line.length), MARGIN * line.height), THICKNESS)
    low, high = np.clip([outline.min(axis=0), outline.max(axis=0) + 1], 0, view.size).astype(int)
    crop = view.image[low[1] : high[1], low[0] : high[0]].copy()
    sighting = Sighting(view.time, view.camera, band.warp)
    others = [patch for patch in patches if not contains(grown(shown, slack), patch.places)]
    if len(others) > 1 and _is_spanned(others[-1].places, others[-2].places, shown):
        others.pop()
    return [*others[-MOST_PATCHES:], Patch(crop, low, sighting, shown, sharpness, size, worth)]


def _is_spanned(middle: Interval, before: Interval, after: Interval) -> bool:
    return (
        contains(hull([before, after]), middle)
        and length(shared(before, after)) > length(middle) / 2
    )
