"""Estimate an uncalibrated lens's distortion from two views of the same print."""

from dataclasses import replace

import cv2
import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.geometry.camera import Camera
from gaze_reader.reading.view import View
from gaze_reader.tracking import ink as tracking

# Barrel distortion of the form 1 / (1 + k r^2), which does not fold back in the image's corners.
CANDIDATES = np.arange(-0.12, 0.45, 0.02)
LEAST_PAIRS, LEAST_SHIFT = 40, 40.0
LEAST_IMPROVEMENT = 1.1
_TOLERANCE = 2.0


def with_barrel(camera: Camera, barrel: float) -> Camera:
    distortion = (0.0, 0.0, 0.0, 0.0, 0.0, barrel) if barrel else ()
    return replace(camera, model="rational_polynomial", distortion=distortion)


def estimate_barrel(before: View, after: View) -> float | None:
    """The distortion under which one homography relates the views; None if they cannot tell."""
    pairs = tracking.match(tracking.features(before.ink_bytes), tracking.features(after.ink_bytes))
    if len(pairs[0]) < LEAST_PAIRS:
        return None
    _, plausible = cv2.findHomography(*pairs, cv2.RANSAC, 6 * _TOLERANCE)
    if plausible is None or plausible.sum() < LEAST_PAIRS:
        return None
    start, end = (points[plausible.ravel() > 0] for points in pairs)
    if np.median(np.hypot(*(end - start).T)) < LEAST_SHIFT:
        return None
    camera = after.small_camera
    scores = [_agreement(with_barrel(camera, barrel), start, end) for barrel in CANDIDATES]
    if max(scores) < LEAST_IMPROVEMENT * _agreement(with_barrel(camera, 0), start, end):
        return 0.0
    return float(CANDIDATES[np.argmax(scores)])


def _agreement(camera: Camera, start: Points, end: Points) -> float:
    before, after = camera.rays(start), camera.rays(end)
    planes = before[:, :2] / before[:, 2:], after[:, :2] / after[:, 2:]
    homography, _ = tracking.fit_homography(*planes, _TOLERANCE / camera.fx)
    error = np.hypot(*(camera.pixels(before @ homography.T) - end).T)
    return float(np.maximum(1 - (error / _TOLERANCE) ** 2, 0).sum())
