"""Camera geometry: pixels to rays and back, through the lens models of sensor_msgs/CameraInfo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats, Points
from gaze_reader.errors import GazeReaderError

DEFAULT_FIELD_OF_VIEW = 1.05
DISTORTION_MODELS = ("plumb_bob", "rational_polynomial", "equidistant")
# Focal lengths in image widths, from beyond a full fisheye to a field of view of 0.3 degrees.
_SHORTEST_FOCAL, _LONGEST_FOCAL = 0.1, 200.0
_MOST_PIXEL_ASPECT = 4.5
# A fisheye may see behind itself, where no image plane reaches. Beyond this angle from its axis,
# in radians, its rays are drawn in: they still lead back to their pixels, but point too far ahead.
_WIDEST_ANGLE = 1.4


def flattened(rays: Floats) -> Points:
    """Where rays meet the plane z = 1. Those to the side or rear land far out."""
    return rays[..., :2] / np.maximum(rays[..., 2:], 1e-3)


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. Rays are in the optical frame: x right, y down, z forward."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    model: str = "plumb_bob"
    distortion: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if self.model == "equidistant" and not self.distortion:
            # With no coefficients it is an ideal fisheye, and an empty `distortion` is a pinhole.
            object.__setattr__(self, "distortion", (0.0,) * 4)

    @classmethod
    def from_field_of_view(
        cls, width: int, height: int, field_of_view: float = DEFAULT_FIELD_OF_VIEW
    ) -> "Camera":
        """A pinhole that sees `field_of_view` radians across the image's width."""
        focal = width / 2 / math.tan(field_of_view / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def from_info(
        cls, width: int, height: int, k: Sequence[float], model: str = "", d: Sequence[float] = ()
    ) -> "Camera | None":
        """The camera that a CameraInfo describes, or None if it is uncalibrated or impossible."""
        if not (np.isfinite([*k, *d]).all() and min(k[0], k[4], width, height) > 0):
            return None
        pinhole = (int(width), int(height), float(k[0]), float(k[4]), float(k[2]), float(k[5]))
        if not any(d) and model != "equidistant":
            camera = cls(*pinhole)
        elif model in DISTORTION_MODELS:
            camera = cls(*pinhole, model, tuple(map(float, d)))
        else:
            raise GazeReaderError(
                f"distortion model is {model!r}; it must be one of {', '.join(DISTORTION_MODELS)}"
            )
        return camera if camera._is_possible() else None

    def _is_possible(self) -> bool:
        """Drivers fill in placeholders: an identity K, millimetres, or shares of the image."""
        size, centre = np.array([self.width, self.height]), np.array([self.cx, self.cy])
        spans = np.array([self.fx, self.fy]) / size.max()
        if not (
            _SHORTEST_FOCAL < spans.min() <= spans.max() < _LONGEST_FOCAL
            and spans.max() < _MOST_PIXEL_ASPECT * spans.min()
            and ((centre >= 1) & (centre < size)).all()
        ):
            return False
        # A good calibration may fold back in the corners, but not near the middle.
        inner = centre + np.array([(-1, 0), (1, 0), (0, -1), (0, 1)]) * size.min() / 4
        with np.errstate(all="ignore"):
            return bool(np.abs(self.pixels(self.rays(inner)) - inner).max() < 1)

    @property
    def matrix(self) -> Floats:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    def resized(self, width: int, height: int) -> "Camera":
        """The same lens on an image of another size."""
        across, down = width / self.width, height / self.height
        centre = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        focal = self.fx * across, self.fy * down
        return Camera(width, height, *focal, *centre, self.model, self.distortion)

    def cropped(self, left: int, top: int, width: int, height: int) -> "Camera":
        """The same lens on a part of the image."""
        return replace(self, width=width, height=height, cx=self.cx - left, cy=self.cy - top)

    def rays(self, pixels: ArrayLike) -> Floats:
        """Unit rays, shape (..., 3), through pixels of shape (..., 2)."""
        plane = (np.asarray(pixels, float) - (self.cx, self.cy)) / (self.fx, self.fy)
        if self.distortion:
            plane = self._undistorted(plane)
        rays = np.concatenate([plane, np.ones_like(plane[..., :1])], axis=-1)
        return rays / np.linalg.norm(rays, axis=-1, keepdims=True)

    def pixels(self, rays: ArrayLike) -> Points:
        """Where rays meet the image plane. Rays to the side or rear land far outside the image."""
        rays = np.asarray(rays, float)
        aside = np.hypot(rays[..., :1], rays[..., 1:2]) + 1e-12
        plane = rays[..., :2] / np.maximum(rays[..., 2:], 0.02 * aside)
        if self.distortion:
            # A lens polynomial folds back beyond the image, so it is continued in a straight line.
            excess = np.maximum(np.linalg.norm(plane, axis=-1, keepdims=True) / self._reach, 1)
            plane = self._distorted(plane / excess) * excess
        return plane * (self.fx, self.fy) + (self.cx, self.cy)

    def shows(self, rays: Floats, margin: float = 0.0) -> Floats:
        """Which rays are in the image, at least `margin` of its size from the edge."""
        shares = (self.pixels(rays) + 0.5) / (self.width, self.height)
        return np.asarray((np.abs(shares - 0.5) <= 0.5 - margin).all(axis=-1))

    @cached_property
    def _reach(self) -> float:
        corners = self.rays([(x, y) for x in (0, self.width) for y in (0, self.height)])
        reach = 1.05 * float(np.linalg.norm(corners[:, :2] / corners[:, 2:], axis=1).max())
        return min(reach, self._rim[0]) if self.model == "equidistant" else reach

    @cached_property
    def _rim(self) -> tuple[float, float]:
        """How far a fisheye's polynomial is followed: that radius before and after distortion."""
        angles = np.linspace(0, _WIDEST_ANGLE, 57)
        straight = np.tan(angles)
        bent = self._distorted(straight[:, None] * (1, 0))[:, 0]
        # Well before it folds back, while it can still be inverted.
        steep = np.diff(bent) > 0.1 * np.diff(angles)
        last = max(int(np.cumprod(steep).sum()), 1)
        return float(straight[last]), float(bent[last])

    def _coefficients(self) -> Floats:
        count = 4 if self.model == "equidistant" else 8
        return np.array((*self.distortion, *[0.0] * count)[:count])

    def _distorted(self, plane: Points) -> Points:
        if self.model == "equidistant":
            bent = cv2.fisheye.distortPoints(
                plane.reshape(-1, 1, 2), np.eye(3), self._coefficients()
            )
            return bent.reshape(plane.shape)
        # cv2.projectPoints would also work out a Jacobian, at twenty times the cost.
        k1, k2, p1, p2, k3, k4, k5, k6 = self._coefficients()
        x, y = plane[..., 0], plane[..., 1]
        r2 = x * x + y * y
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        bent_x = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
        bent_y = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)
        return np.stack([bent_x, bent_y], axis=-1)

    def _undistorted(self, plane: Points) -> Points:
        if not plane.size:
            return plane
        points, coefficients = plane.reshape(-1, 1, 2), self._coefficients()
        if self.model == "equidistant":
            excess = np.maximum(np.linalg.norm(points, axis=-1, keepdims=True) / self._rim[1], 1)
            straight = cv2.fisheye.undistortPoints(points / excess, np.eye(3), coefficients)
            return (straight.reshape(points.shape) * excess).reshape(plane.shape)
        straight = cv2.undistortPoints(points, np.eye(3), coefficients).reshape(plane.shape)
        # OpenCV stops after five iterations, pixels short in the corners of a wide lens.
        for _ in range(12):
            straight = straight + np.clip(plane - self._distorted(straight), -0.05, 0.05)
        return straight
