"""Dim frames, aligned and averaged into one view."""

import zlib

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.tracking import ink
from gaze_reader.tracking.thumbnail import shrunk_grey
from gaze_reader.tracking.view import WORKING_SIDE, View

MOST_EXPOSURES = 32
# Grain at which the detector is reliable, and below which more frames tell the recogniser nothing.
DETECTABLE, CLEAN = 0.08, 0.025
# A camera that repeats one frame for this long has no other to give.
FRUITLESS_SECONDS = 0.3


class Exposure:
    """`noise` is that of one frame's thumbnail. While `is_open`, it wants more frames."""

    def __init__(self, view: View, noise: float) -> None:
        self.view, self._noise = view, noise
        self._sum: Image | None = None
        self._fingerprints: set[int] = set()
        self._count = self._wanted = 1
        self._gained_at: float | None = None
        self._exhausted = False
        self._double_if_undetectable()

    @property
    def is_open(self) -> bool:
        return self._count < self._wanted

    @property
    def grain(self) -> float:
        """Noise as a share of the strong strokes, at twice a thumbnail's detail."""
        return 2 * self._noise / self._count**0.5 / max(self.view.strength, 1.0)

    def can_improve(self) -> bool:
        return not self._exhausted and self._count < MOST_EXPOSURES and self.grain > CLEAN

    def double(self) -> None:
        self._wanted, self._gained_at = 2 * self._count, None

    def add(self, image: Image, has_moved: bool, now: float) -> None:
        """A frame that was seen before adds no evidence, and one that does not fit ends it."""
        self._fingerprints = self._fingerprints or {_fingerprint(self.view.image)}
        self._gained_at = self._gained_at or now
        if (fingerprint := _fingerprint(image)) in self._fingerprints:
            if now - self._gained_at > FRUITLESS_SECONDS:
                self.close()
            return
        fitting = self._aligned(image) if has_moved else image
        if fitting is None or image.shape != self.view.image.shape:
            self.close()
            return
        self._fingerprints.add(fingerprint)
        self._sum = self.view.image.astype(np.uint16) if self._sum is None else self._sum
        self._sum += fitting
        self._count, self._gained_at = self._count + 1, now
        if not self.is_open:
            self._develop()
            self._double_if_undetectable()

    def close(self) -> None:
        self._develop()
        self._wanted, self._exhausted, self._sum = self._count, True, None

    def _double_if_undetectable(self) -> None:
        # The thumbnail's strokes are no stronger than the view's, and cost nothing more.
        plain = 2 * self._noise < DETECTABLE * ink.strength(self.view.thumbnail.ink)
        if not plain and self.grain > DETECTABLE and self.can_improve():
            self.double()

    def _develop(self) -> None:
        if self._sum is not None:
            self.view.develop(cv2.convertScaleAbs(self._sum, alpha=1 / self._count), self._count)

    def _aligned(self, image: Image) -> Image | None:
        if image.shape != self.view.image.shape:
            return None
        # Smoothed, since frames that are worth averaging are mostly noise in their finest detail.
        mine, other = (
            ink.as_bytes(cv2.GaussianBlur(each, (0, 0), 1.2))
            for each in (self.view.ink, ink.ink(shrunk_grey(image, WORKING_SIDE)))
        )
        before, after, tried = ink.follow(mine, other, np.ones_like(mine))
        unit = max(mine.shape)
        homography, agreeing = ink.fit_homography(before / unit, after / unit, 1.5 / unit)
        if agreeing <= tried / 3:
            return None
        to_pixels = np.diag([max(image.shape[:2]), max(image.shape[:2]), 1])
        return cv2.warpPerspective(
            image,
            to_pixels @ homography @ np.linalg.inv(to_pixels),
            image.shape[1::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def _fingerprint(image: Image) -> int:
    return zlib.crc32(image[::7].tobytes())
