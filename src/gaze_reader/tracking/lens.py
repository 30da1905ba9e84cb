"""The lens that frames are taken to have, checked against two views of the same print."""

from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.frames import Frame
from gaze_reader.tracking import ink
from gaze_reader.tracking.view import View

# Barrel distortion of the form 1 / (1 + k r^2), which does not fold back in the image's corners.
CANDIDATES = np.arange(-6, 23) / 50
LEAST_PAIRS, LEAST_SHIFT = 40, 40.0
LEAST_IMPROVEMENT, LEAST_BARREL = 1.1, 0.03
CHECKS = 2
_TOLERANCE = 2.0


class Lens:
    """`contradicted` is a calibration that the images have shown to be another camera's."""

    def __init__(self) -> None:
        self.contradicted: Camera | None = None
        self._barrel, self._checks = 0.0, 0
        self._given: Camera | None = None

    def trusts(self, frame: Frame) -> bool:
        return frame.camera is not None and frame.camera != self.contradicted

    def camera_for(self, frame: Frame) -> Camera:
        if frame.camera != self._given:
            self._given, self._checks = frame.camera, 0
        height, width = frame.image.shape[:2]
        if frame.camera and self.trusts(frame):
            return frame.camera.resized(width, height)
        return _with_barrel(Camera.from_field_of_view(width, height), self._barrel)

    def is_corrected_by(self, before: View, after: View) -> bool:
        """Look for a distortion under which one homography relates the views better."""
        if self._checks >= CHECKS or before.camera != after.camera:
            return False
        if (pairs := _pairs(before, after)) is None:
            return False
        self._checks += 1
        plain = Camera.from_field_of_view(*after.grey.shape[::-1])
        scores = [_agreement(_with_barrel(plain, barrel), *pairs) for barrel in CANDIDATES]
        if max(scores) < LEAST_IMPROVEMENT * _agreement(after.small_camera, *pairs):
            return False
        barrel = float(CANDIDATES[np.argmax(scores)])
        self._barrel, self.contradicted = barrel * (abs(barrel) > LEAST_BARREL), self._given
        return True


def _with_barrel(camera: Camera, barrel: float) -> Camera:
    distortion = (0.0, 0.0, 0.0, 0.0, 0.0, barrel) if barrel else ()
    return replace(camera, model="rational_polynomial", distortion=distortion)


def _pairs(before: View, after: View) -> tuple[Points, Points] | None:
    """Matching points, if there are enough and they moved far enough to tell of the lens."""
    pairs = ink.match(ink.features(before.ink_bytes), ink.features(after.ink_bytes))
    if len(pairs[0]) < LEAST_PAIRS:
        return None
    _, plausible = cv2.findHomography(*pairs, cv2.RANSAC, 6 * _TOLERANCE)
    if plausible is None or plausible.sum() < LEAST_PAIRS:
        return None
    start, end = (points[plausible.ravel() > 0] for points in pairs)
    return (start, end) if np.median(np.hypot(*(end - start).T)) >= LEAST_SHIFT else None


def _agreement(camera: Camera, start: Points, end: Points) -> float:
    homography, _ = ink.fit_motion(camera, start, end, _TOLERANCE)
    error = np.hypot(*(camera.pixels(camera.rays(start) @ homography.T) - end).T)
    return float(np.maximum(1 - (error / _TOLERANCE) ** 2, 0).sum())
