"""The views that a head has taken from one spot: what has been looked at, and how it looked."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.chart import Grid, smooth_grid
from gaze_reader.tracking.view import Snapshot, View

MOST_VIEWS, MOST_RENDERED = 48, 3
# A view replaces one of which it shows this share.
SAME_VIEW = 0.93
# In working pixels. Ink is measured against its surroundings, which a view's edge cuts off.
RIM = 4


@dataclass(eq=False)
class KeyView:
    """`onto` turns rays of the newest view into those of this one."""

    snapshot: Snapshot
    onto: Floats

    def shows(self, rays: Floats) -> Floats:
        return self.snapshot.camera.shows(rays @ self.onto.T)

    def grid(self, width: int, height: int, rays: Callable[[Points], Floats]) -> Grid:
        """For each pixel of a picture whose `rays` are known, where it lies in this view."""
        return smooth_grid(
            width, height, lambda at: self.snapshot.camera.pixels(rays(at) @ self.onto.T)
        )


class Panorama:
    def __init__(self, views: Iterable[Snapshot] = ()) -> None:
        self.views = [KeyView(view, np.eye(3)) for view in views]

    def move(self, motion: Floats) -> None:
        back = np.linalg.inv(motion)
        for view in self.views:
            view.onto = view.onto @ back

    def add(self, view: View) -> None:
        rays = sample_rays(view.camera)
        others = [old for old in self.views if old.shows(rays).mean() < SAME_VIEW]
        self.views = [*others[1 - MOST_VIEWS :], KeyView(view.key, np.eye(3))]

    def seen(self, rays: Floats) -> Floats:
        return np.any([np.zeros(len(rays), bool), *(view.shows(rays) for view in self.views)], 0)

    def expected(self, camera: Camera, motion: Floats) -> tuple[Image, Image]:
        """The ink that a camera would see after `motion`, and where that is known."""
        back = np.linalg.inv(motion)
        unknown = sample_rays(camera) @ back.T
        picture = np.full((camera.height, camera.width), 128, np.uint8)
        known = np.zeros_like(picture)
        for _ in range(MOST_RENDERED):
            view = max(reversed(self.views), key=lambda each: each.shows(unknown).sum())
            if not (shown := view.shows(unknown)).any():
                break
            unknown = unknown[~shown]
            grid = view.grid(camera.width, camera.height, lambda at: camera.rays(at) @ back.T)
            inside = np.zeros_like(view.snapshot.grey)
            inside[RIM:-RIM, RIM:-RIM] = 1
            inside = cv2.remap(inside, *grid, cv2.INTER_NEAREST)
            part = cv2.remap(view.snapshot.ink_bytes, *grid, cv2.INTER_LINEAR)
            np.copyto(picture, part, where=inside > known)
            np.maximum(known, inside, out=known)
        return picture, known


def sample_rays(camera: Camera) -> Floats:
    """Rays spread evenly over the image."""
    shares = (np.arange(12) + 0.5) / 12
    return camera.rays(
        np.stack(np.meshgrid(shares * camera.width, shares * camera.height), -1)
    ).reshape(-1, 3)
