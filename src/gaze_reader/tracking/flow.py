"""How the picture moved from one view to the next: as a whole, and around each track."""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Ints, Points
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
LEAST_POINTS, LEAST_LANDMARKS = 3, 12
# Below this share of points that agree, the picture has jumped or been replaced.
COHERENT = 0.25
# In pixels of half the working size.
APART = 12


class Flow:
    """`motion` is the homography of rays that `share` of the points agree on.

    `probes` are rays to follow besides the picture's corners. `landmarks` are working pixels that
    have moved with the picture so far; they outvote something large that passes in front. `shift`
    is how far the quicker points went, in working pixels.
    """

    def __init__(self, before: View, after: View, probes: Floats, landmarks: Points) -> None:
        camera = before.small_camera
        self._unit = 1 / camera.fx
        probed = camera.pixels(probes[camera.shows(probes, 0.005)])
        corners = ink.corners(before.grey, None, MOST_CORNERS, APART, quality=0.02)
        if len(landmarks):
            apart = np.abs((corners @ (1, 1j))[:, None] - landmarks @ (1, 1j)).min(axis=1)
            corners = corners[apart > 2 * APART][
                : max(MOST_CORNERS - len(landmarks), MOST_CORNERS // 3)
            ]
        points = np.vstack([landmarks, corners, probed[:: len(probed) // MOST_PROBES + 1]])
        index, start, end = _followed(before, after, points.astype(np.float32))
        is_old, is_probe = index < len(landmarks), index >= len(landmarks) + len(corners)
        self.motion, agreeing = ink.fit_motion(camera, start[is_old], end[is_old], TOLERANCE)
        self.has_landmarks = agreeing >= max(LEAST_LANDMARKS, COHERENT * len(landmarks))
        if not self.has_landmarks:
            self.motion, agreeing = ink.fit_motion(camera, start, end, TOLERANCE)
        expected = flattened(camera.rays(start) @ self.motion.T)
        residual = flattened(camera.rays(end)) - expected
        error = np.hypot(*residual.T) / self._unit
        # A point that moves by itself must lead back to where it was: rows of print look alike.
        kept = error < 2 * TOLERANCE
        self.landmarks = end[kept & ~is_probe][-MOST_CORNERS:] if agreeing else end[:0]
        self.share = max(
            np.sum(error < TOLERANCE) * bool(agreeing) / max(len(points), 1),
            COHERENT * self.has_landmarks,
        )
        if not kept.all():
            back = _moved(after, before, end[~kept])[0]
            kept[~kept] = np.hypot(*(back - start[~kept]).T) < TOLERANCE / 2
        self._expected, self._residual, self._is_probe = (
            expected[kept],
            residual[kept],
            is_probe[kept],
        )
        steps = np.hypot(*(end - start)[kept].T)
        self.has_points = len(points) > LEAST_LANDMARKS
        self.shift = float(percentiles(steps, 80)[0]) if len(steps) else 0.0

    def motion_at(self, probes: Floats, reach: float, likely: Points) -> Floats:
        """The motion of what lies within about `reach` radians of some rays.

        Unless the probes themselves were followed, only points whose own step is `likely` count.
        """
        places = flattened(probes @ self.motion.T)
        distance = np.abs((self._expected @ (1, 1j))[:, None] - places @ (1, 1j)).min(axis=1)
        near, tolerance = distance < 3 * reach, TOLERANCE * self._unit
        if np.sum(self._is_probe & (distance < tolerance)) < 2:
            near &= np.hypot(*(self._residual - likely).T) < 3 * tolerance
        if near.sum() < LEAST_POINTS:
            return np.array([[1, 0, likely[0]], [0, 1, likely[1]], [0, 0, 1]]) @ self.motion
        weights, residual = np.exp(-0.5 * (distance[near] / reach) ** 2), self._residual[near]
        if np.hypot(*residual.T) @ weights < 0.15 * tolerance * weights.sum():
            return self.motion
        # Start from the point that the most weight agrees with.
        apart = np.abs((residual @ (1, 1j))[:, None] - residual @ (1, 1j))
        shift = residual[np.argmax(np.exp(-((apart / tolerance) ** 2)) @ weights)]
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


def _followed(before: View, after: View, points: Points) -> tuple[Ints, Points, Points]:
    """Which of the points could be followed, where they were, and where they are."""
    if not len(points):
        return np.empty(0, int), points, points
    moved, found, error = _moved(before, after, points)
    x, y = np.rint(points).astype(int).T[:, :, None, None]
    window = np.arange(-(WINDOW // 2), WINDOW // 2 + 1, 2)
    height, width = before.grey.shape
    around = before.grey[(y + window[:, None]).clip(0, height - 1), (x + window).clip(0, width - 1)]
    inside = ((moved >= 0) & (moved < (width, height))).all(axis=1)
    alike = (found.ravel() > 0) & inside
    alike[alike] = error.ravel()[alike] < MOST_ERROR * around[alike].std(axis=(1, 2))
    return np.flatnonzero(alike), points[alike], moved[alike]


def explains_more(motion: Floats, before: View, after: View) -> bool:
    """Whether the views are much more alike after a motion than they are as they stand."""
    old, new = before.thumbnail.ink, after.thumbnail.ink
    matrix = after.camera.resized(*new.shape[::-1]).matrix
    to_pixels = matrix @ motion @ np.linalg.inv(matrix)
    moved = cv2.warpPerspective(
        old, to_pixels, new.shape[::-1], new.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    return cv2.norm(moved, new) < 0.75 * cv2.norm(old, new)
