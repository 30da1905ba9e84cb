"""One look at the scene: a frame, or the mean of several, and where it lies on the chart."""

import math
import zlib
from functools import cached_property

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.reading.chart import Chart, Grid, smooth_grid
from gaze_reader.reading.feed import Feed, shrunk_grey
from gaze_reader.tracking import ink as tracking

# Tracking and comparing need no more pixels along the image's longer side, whatever the camera's.
WORKING_SIDE = 640
MOST_EXPOSURES = 32
NEARER = 1.025


class View:
    """`placement` is a homography from the scene's rays to the camera's.

    It is found from the images, so it holds even where `camera` has the wrong focal length.
    """

    chart: Chart
    placement: Floats

    def __init__(self, feed: Feed, camera: Camera, moving: bool) -> None:
        frame = feed.frame
        self.image, self.time, self.pose = frame.image, frame.time, frame.pose
        self.calibrated, self.moving = frame.camera is not None, moving
        self.thumbnail, self._noise = feed.thumbnail, feed.noise
        self.exposures, self.is_final = 1, False
        self._sum: Image | None = None
        self._fingerprints: set[int] = set()
        self._derive()
        self.set_camera(camera)

    def set_camera(self, camera: Camera) -> None:
        self.camera, self.small_camera = camera, camera.resized(*self.grey.shape[::-1])
        self.scale = self.small_camera.width / camera.width

    def _derive(self) -> None:
        self.grey = shrunk_grey(self.image, WORKING_SIDE)
        self.ink = tracking.ink(self.grey)
        self.strength = tracking.strength(self.ink)
        self.__dict__.pop("ink_bytes", None)

    @cached_property
    def ink_bytes(self) -> Image:
        return tracking.as_bytes(self.ink)

    @property
    def noise(self) -> float:
        """The standard deviation of the noise in `ink`, which has twice a thumbnail's detail."""
        return 2 * self._noise / self.exposures**0.5

    @property
    def grain(self) -> float:
        """Noise as a share of the strong strokes."""
        return self.noise / max(self.strength, 1.0)

    def rays(self, points: Points) -> Floats:
        return self.chart.rays(points) @ self.placement.T

    def locate(self, points: Points) -> Points:
        return self.camera.pixels(self.rays(points))

    def points(self, rays: Floats) -> Points:
        return self.chart.points(rays @ np.linalg.inv(self.placement).T)

    def shows(self, points: Points) -> Floats:
        x, y = self.locate(points).T
        return (x >= 0) & (x < self.camera.width) & (y >= 0) & (y < self.camera.height)

    @property
    def axis(self) -> Points:
        return self.points(np.array([0.0, 0.0, 1.0]))

    def border(self, box: tuple[int, int, int, int] | None = None) -> Points:
        """The outline on the chart of a box of working pixels, or of the whole view."""
        left, top, right, bottom = box or (0, 0, *self.grey.shape[::-1])
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        pixels = np.linspace(corners, np.roll(corners, -1, axis=0), 6, endpoint=False, axis=1)
        return self.points(self.small_camera.rays(pixels.reshape(-1, 2)))

    @property
    def area(self) -> float:
        """How much of the chart the view covers."""
        return max(cv2.contourArea(self.border().astype(np.float32)), 1.0)

    def enlarges(self, earlier: "View") -> bool:
        """Whether the print straight ahead is larger than it was in a view on the same chart."""
        upright = self.axis + np.array([(0, 0), (0, 1)])
        return math.dist(*self.locate(upright)) > NEARER * math.dist(*earlier.locate(upright))

    def grid(self) -> Grid:
        """The chart position of every working pixel."""
        camera = self.small_camera
        return smooth_grid(camera.width, camera.height, lambda at: self.points(camera.rays(at)))

    def add_exposure(self, feed: Feed) -> bool:
        """Average in the feed's frame. False if it shows something else.

        A frame that was seen before adds no evidence, and is passed over.
        """
        image = feed.frame.image
        if image.shape != self.image.shape:
            return False
        self._fingerprints = self._fingerprints or {_fingerprint(self.image)}
        if (fingerprint := _fingerprint(image)) in self._fingerprints:
            return True
        if self.moving or feed.thumbnail.changes(self.thumbnail).any():
            if (aligned := self._aligned(image)) is None:
                return False
            image = aligned
        self._fingerprints.add(fingerprint)
        if self._sum is None:
            self._sum = self.image.astype(np.uint16)
        self._sum += image
        self.exposures += 1
        return True

    def develop(self) -> None:
        """Make `image` the mean of the exposures so far."""
        if self._sum is not None:
            self.image = cv2.convertScaleAbs(self._sum, alpha=1 / self.exposures)
            self._derive()

    def finalise(self) -> None:
        """No more frames will be added, so their sum can go."""
        self._sum, self.is_final = None, True

    def _aligned(self, image: Image) -> Image | None:
        # Smoothed, since frames that are worth averaging are mostly noise in their finest detail.
        mine, other = (
            tracking.as_bytes(cv2.GaussianBlur(ink, (0, 0), 1.2))
            for ink in (self.ink, tracking.ink(shrunk_grey(image, WORKING_SIDE)))
        )
        everywhere = np.ones_like(mine)
        before, after, tried = tracking.follow(mine, other, everywhere, everywhere)
        unit = max(mine.shape)
        homography, agreeing = tracking.fit_homography(before / unit, after / unit, 1.5 / unit)
        if agreeing <= tried / 3:
            return None
        to_pixels = np.diag([unit / self.scale, unit / self.scale, 1])
        return cv2.warpPerspective(
            image,
            to_pixels @ homography @ np.linalg.inv(to_pixels),
            image.shape[1::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def _fingerprint(image: Image) -> int:
    return zlib.crc32(image[::7].tobytes())
