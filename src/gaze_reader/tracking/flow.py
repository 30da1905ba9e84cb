"""How the picture moved from one view to the next: as a whole, and around each track."""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.geometry.camera import flattened
from gaze_reader.pixels import percentiles
from gaze_reader.tracking import ink
from gaze_reader.tracking.view import View

WINDOW, LEVELS = 15, 4
MOST_CORNERS, MOST_PROBES = 60, 120
# In working pixels: how far a point may be from a motion that it shares.
TOLERANCE = 1.5
# A point is lost if its window differs by more than this share of its contrast.
MOST_ERROR = 0.6
LEAST_POINTS = 3


class Flow:
    """`motion` is the homography of rays that `share` of the points agree on.

    `probes` are rays to follow besides the picture's corners. `shift` is how far the quicker
    points went, in working pixels.
    """

    def __init__(self, before: View, after: View, probes: Floats) -> None:
        camera = before.small_camera
        self._unit = 1 / camera.fx
        pixels = camera.pixels(probes)
        pixels = pixels[((pixels > 2) & (pixels < np.array(before.grey.shape[::-1]) - 3)).all(1)]
        pixels = pixels[:: len(pixels) // MOST_PROBES + 1]
        corners = ink.corners(before.grey, None, MOST_CORNERS, apart=12, quality=0.02)
        points = np.vstack([corners, pixels]).astype(np.float32)
        start, end = _followed(before, after, points)
        self.motion, agreeing = ink.fit_motion(camera, start, end, TOLERANCE)
        self.share = agreeing / max(len(points), 1)
        expected = flattened(camera.rays(start) @ self.motion.T)
        residual = flattened(camera.rays(end)) - expected
        # A point that moves by itself must lead back to where it was: rows of print look alike.
        kept = np.hypot(*residual.T) < 2 * TOLERANCE * self._unit
        if not kept.all():
            back = _moved(after, before, end[~kept])[0]
            kept[~kept] = np.hypot(*(back - start[~kept]).T) < TOLERANCE / 2
        self._expected, self._residual = expected[kept], residual[kept]
        steps = np.hypot(*(end - start)[kept].T)
        self.shift = float(percentiles(steps, 80)[0]) if len(steps) else 0.0

    def motion_at(self, probes: Floats, reach: float) -> Floats:
        """The motion of what lies within about `reach` radians of some rays."""
        places = flattened(probes @ self.motion.T)
        distance = np.abs((self._expected @ (1, 1j))[:, None] - places @ (1, 1j)).min(axis=1)
        near = distance < 3 * reach
        if near.sum() < LEAST_POINTS:
            return self.motion
        weights, residual = np.exp(-0.5 * (distance[near] / reach) ** 2), self._residual[near]
        tolerance = TOLERANCE * self._unit
        # Start from the point that the most weight agrees with.
        apart = np.abs((residual @ (1, 1j))[:, None] - residual @ (1, 1j))
        shift = residual[np.argmax(np.exp(-((apart / tolerance) ** 2)) @ weights)]
        if np.average(np.hypot(*residual.T), weights=weights) < 0.1 * tolerance:
            return self.motion
        centre = places.mean(axis=0)
        terms = np.column_stack([self._expected[near] - centre, np.ones(len(residual))])
        # Few or close points cannot show a change of shape, so they leave it as it is.
        ridge, fit = (
            np.diag([1.0, 1.0, 0.0]) * (6 * self._unit) ** 2,
            np.r_[np.zeros((2, 2)), [shift]],
        )
        for _ in range(3):
            error = np.hypot(*(residual - terms @ fit).T) / tolerance
            weighted = terms.T * (weights / (1 + error**2) ** 2)
            fit = np.linalg.solve(weighted @ terms + ridge, weighted @ residual)
        local = np.eye(3)
        local[:2] += np.column_stack([fit[:2].T, fit[2] - centre @ fit[:2]])
        return local @ self.motion


def _moved(before: View, after: View, points: Points) -> tuple[Points, Floats, Floats]:
    return cv2.calcOpticalFlowPyrLK(
        before.grey,
        after.grey,
        points,
        points.copy(),
        winSize=(WINDOW, WINDOW),
        maxLevel=LEVELS,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03),
        minEigThreshold=1e-5,
    )


def _followed(before: View, after: View, points: Points) -> tuple[Points, Points]:
    if not len(points):
        return points, points
    moved, found, error = _moved(before, after, points)
    x, y = np.rint(points).astype(int).T[:, :, None, None]
    window = np.arange(-(WINDOW // 2), WINDOW // 2 + 1, 2)
    height, width = before.grey.shape
    around = before.grey[(y + window[:, None]).clip(0, height - 1), (x + window).clip(0, width - 1)]
    inside = ((moved >= 0) & (moved < (width, height))).all(axis=1)
    alike = (found.ravel() > 0) & inside
    alike[alike] = error.ravel()[alike] < MOST_ERROR * around[alike].std(axis=(1, 2))
    return points[alike], moved[alike]


def explains_more(motion: Floats, before: View, after: View) -> bool:
    """Whether the views are much more alike after a motion than they are as they stand."""
    old, new = before.thumbnail.ink, after.thumbnail.ink
    matrix = after.camera.resized(*new.shape[::-1]).matrix
    to_pixels = matrix @ motion @ np.linalg.inv(matrix)
    moved = cv2.warpPerspective(
        old, to_pixels, new.shape[::-1], new.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    return cv2.norm(moved, new) < 0.75 * cv2.norm(old, new)
