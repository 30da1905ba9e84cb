"""Follow print from one picture to another.

All of it works on ink: grey levels less their local mean, so that shading does not count.
"""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import Camera, flattened

MOST_CORNERS = 150
WINDOW = 17
LEAST_MATCHES = 8


def ink(grey: Image) -> Floats:
    levels = grey.astype(np.float32)
    return cv2.GaussianBlur(levels, (3, 3), 0) - cv2.blur(levels, (15, 15))


def strength(ink: Floats) -> float:
    """The level of the strong strokes, however little of the picture they cover."""
    levels = np.abs(ink[::2, ::2]).ravel()
    rank = max(len(levels) - 1 - len(levels) // 1000, 0)
    return float(np.partition(levels, rank)[rank])


def as_bytes(ink: Floats) -> Image:
    return cv2.convertScaleAbs(np.maximum(ink * (110 / max(strength(ink), 1.0)) + 128, 0))


def follow(before: Image, after: Image, known: Image) -> tuple[Points, Points, int]:
    """Pairs of points that moved a little, and how many were tried."""
    known = cv2.erode(known, np.ones((WINDOW, WINDOW), np.uint8), borderValue=0)
    points = corners(before, known, MOST_CORNERS)
    if not len(points):
        return points, points, 0
    moved, found, error = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(WINDOW, WINDOW), maxLevel=2
    )
    x, y = points.T.astype(int)
    contrast = cv2.blur(cv2.absdiff(before, np.full_like(before, 128)), (WINDOW, WINDOW))[y, x]
    alike = found.ravel() > 0
    alike[alike] = error.ravel()[alike] < 0.7 * contrast[alike]
    return points[alike], moved[alike], len(points)


def corners(
    image: Image, mask: Image | None, most: int, apart: int = 5, quality: float = 0.08
) -> Points:
    # Half the resolution finds the same corners in a quarter of the time.
    mask = None if mask is None else mask[::2, ::2].copy()
    found = cv2.goodFeaturesToTrack(cv2.pyrDown(image), most, quality, apart, mask=mask)
    return np.empty((0, 2), np.float32) if found is None else 2 * found.reshape(-1, 2)


Features = tuple[Points, Image | None]


def features(image: Image, mask: Image | None = None) -> Features:
    orb = cv2.ORB.create(700, 1.25, 3, edgeThreshold=16, fastThreshold=25)
    points, descriptors = orb.detectAndCompute(image, mask)
    return np.array([point.pt for point in points]).reshape(-1, 2), descriptors


def match(before: Features, after: Features) -> tuple[Points, Points]:
    """Pairs of points that look alike, however far apart. Many are wrong."""
    if before[1] is None or after[1] is None:
        return before[0][:0], after[0][:0]
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(before[1], after[1], k=2)
    pairs = [pair[0] for pair in nearest if pair[0].distance < 0.85 * pair[-1].distance]
    return before[0][[p.queryIdx for p in pairs]], after[0][[p.trainIdx for p in pairs]]


def fit_homography(before: Points, after: Points, tolerance: float) -> tuple[Floats, int]:
    """The homography that most pairs agree on, and their number. Points are of order one.

    A single line of text cannot fix perspective, so what the pairs leave open stays unwarped.
    """
    if len(before) < LEAST_MATCHES:
        return np.eye(3), 0
    _, agreeing = cv2.findHomography(before, after, cv2.RANSAC, tolerance, maxIters=1000)
    if agreeing is None or agreeing.sum() < LEAST_MATCHES:
        return np.eye(3), 0
    before, after = before[agreeing.ravel() > 0], after[agreeing.ravel() > 0]
    origin, destination = before.mean(axis=0), after.mean(axis=0)
    (x, y), (u, v) = (before - origin).T, (after - destination).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    rows = np.vstack(
        [
            np.column_stack([x, y, one, zero, zero, zero, -u * x, -u * y]),
            np.column_stack([zero, zero, zero, x, y, one, -v * x, -v * y]),
        ]
    )
    ridge = np.diag([1, 1, 0, 1, 1, 0, 1, 1]) * len(x) * (tolerance / 2) ** 2
    change = np.linalg.solve(rows.T @ rows + ridge, rows.T @ np.r_[u - x, v - y])
    centred = np.eye(3) + np.r_[change, 0].reshape(3, 3)
    return _shift(destination) @ centred @ _shift(-origin), len(x)


def fit_motion(
    camera: Camera, before: Points, after: Points, tolerance: float
) -> tuple[Floats, int]:
    """The same for a camera's pixels, as a homography of its rays."""
    planes = flattened(camera.rays(before)), flattened(camera.rays(after))
    motion, agreeing = fit_homography(*planes, tolerance / camera.fx)
    volume = np.linalg.det(motion)
    # No camera sees a page mirrored, or squeezed to a sliver.
    if volume <= 0 or np.linalg.cond(motion[:2, :2]) > 3:
        return np.eye(3), 0
    return motion / np.cbrt(volume), agreeing


def _shift(offset: Points) -> Floats:
    return np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]])
