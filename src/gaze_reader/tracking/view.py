"""One look at the scene: a frame, or the mean of several."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.frames import Frame
from gaze_reader.tracking import ink
from gaze_reader.tracking.thumbnail import Thumbnail, shrunk_grey

# Following and comparing need no more pixels along the longer side, whatever the camera's.
WORKING_SIDE = 640

Motion: TypeAlias = Literal["still", "moving", "unknown"]
"""It is unknown in a first frame, and in one that differs from the last all at once."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """As much of a view as it takes to find the camera's motion since."""

    camera: Camera
    grey: Image

    @cached_property
    def ink_bytes(self) -> Image:
        return ink.as_bytes(ink.ink(self.grey))


class View:
    """`now` is the stream's clock. `is_last` means that no other view will follow."""

    def __init__(
        self, frame: Frame, camera: Camera, calibrated: bool, now: float, motion: Motion
    ) -> None:
        self.image, self.time, self.pose = frame.image, frame.time, frame.pose
        self.camera, self.calibrated = camera, calibrated
        self.now, self.motion = now, motion
        self.exposures, self.is_last, self.is_sudden = 1, False, motion == "unknown" and now > 0
        self.thumbnail: Thumbnail

    def recalibrate(self, camera: Camera) -> None:
        self.camera, self.calibrated = camera, False
        self._forget("key")

    def develop(self, image: Image, exposures: int) -> None:
        self.image, self.exposures = image, exposures
        self._forget("grey", "ink", "strength", "key")

    def _forget(self, *cached: str) -> None:
        for name in cached:
            vars(self).pop(name, None)

    @cached_property
    def grey(self) -> Image:
        return shrunk_grey(self.image, WORKING_SIDE)

    @cached_property
    def ink(self) -> Floats:
        return ink.ink(self.grey)

    @cached_property
    def strength(self) -> float:
        return ink.strength(self.ink)

    @cached_property
    def key(self) -> Snapshot:
        return Snapshot(self.small_camera, self.grey)

    @property
    def ink_bytes(self) -> Image:
        return self.key.ink_bytes

    @property
    def small_camera(self) -> Camera:
        """The camera of `grey` and `ink`."""
        return self.camera.resized(*self.grey.shape[::-1])

    @property
    def size(self) -> Points:
        return np.array(self.image.shape[1::-1])

    def locate(self, points: Points) -> Points:
        return points
