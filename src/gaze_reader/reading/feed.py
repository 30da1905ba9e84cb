"""The stream as the loop waits on it: for the next frame, for a change, for stillness.

A routine that needs another frame yields None; `Reader.step` resumes it when one arrives.
"""

from collections.abc import Generator
from functools import cached_property
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.pixels import grey
from gaze_reader.reading.events import Event
from gaze_reader.tracking.ink import ink, strength

T = TypeVar("T")
Routine: TypeAlias = Generator[Event | None, None, T]

THUMBNAIL_SIDE = 320
WATCH_SECONDS = 0.06
# Frames this far apart are separate pictures, so there is no waiting for them to stand still.
SLIDE_SECONDS = 0.4
_LEAST_TICK = 1 / 60
_LONGEST_FADE, _ALIKE = 2.0, 0.6
_ROUGHNESS = np.array([[1, -2, 1], [-2, 4, -2], [1, -2, 1]], np.float32) / 6
# What is left of white noise in ink, and the median of |x| for a unit Gaussian.
_INK_GAIN, _MEDIAN_DEVIATION = 0.375, 0.6745


def shrunk_grey(image: Image, side: int) -> Image:
    """Grey pixels, at most `side` along the longer edge."""
    height, width = image.shape[:2]
    scale = side / max(height, width)
    if scale >= 1:
        return grey(image)
    size = np.array([max(round(width * scale), 1), max(round(height * scale), 1)])
    # Sampling and then halving costs a fifth of averaging by an odd factor.
    if scale != 0.5:
        image = cv2.resize(image, (2 * size).tolist())
    return cv2.resize(grey(image), size.tolist(), interpolation=cv2.INTER_AREA)


class Thumbnail:
    """A frame's ink, small enough to compare many times a second."""

    def __init__(self, frame: Frame) -> None:
        self._grey = shrunk_grey(frame.preview(), THUMBNAIL_SIDE)
        self.ink = ink(self._grey)

    @cached_property
    def strength(self) -> float:
        return strength(self.ink)

    @cached_property
    def roughness(self) -> float:
        """The noise in `ink` if all fine grain were noise. Compression hides some of it."""
        grain = cv2.filter2D(self._grey, cv2.CV_32F, _ROUGHNESS)
        return _INK_GAIN * _typical(grain)

    def noise(self, other: "Thumbnail") -> float:
        """The standard deviation of the noise in `ink`, judged with the help of another frame."""
        if other is self or other.ink.shape != self.ink.shape:
            return self.roughness
        return min(_typical(self.ink - other.ink) / 2**0.5, 3 * self.roughness)

    def changes(self, other: "Thumbnail") -> Image:
        """Where the two differ by more than noise and flicker."""
        if other.ink.shape != self.ink.shape:
            return np.ones(self.ink.shape, np.uint8)
        difference = self.ink - other.ink
        floor = max(1.5, 0.2 * other.strength)
        if cv2.norm(difference, cv2.NORM_INF) < floor:
            return np.zeros(self.ink.shape, np.uint8)
        spread = min(_typical(difference), 4 * other.roughness)
        # Faint print changes no pixel by much, but raises the energy of a whole patch.
        energy = cv2.blur(difference * difference, (15, 15))
        changed = (np.abs(difference) > floor + 5 * spread) | (energy > floor**2 + 3 * spread**2)
        return changed.astype(np.uint8)

    def fades_on(self, origin: "Thumbnail", earlier: "Thumbnail") -> bool:
        """Whether this carries on, in the same places, the change from `origin` to `earlier`."""
        if not self.ink.shape == origin.ink.shape == earlier.ink.shape:
            return False
        change = earlier.ink - origin.ink
        strong = np.abs(change) > 0.3 * cv2.norm(change, cv2.NORM_INF)
        change, step = change[strong], (self.ink - earlier.ink)[strong]
        return bool(change @ step > _ALIKE * np.linalg.norm(change) * np.linalg.norm(step))


def _typical(values: Floats) -> float:
    return float(np.median(np.abs(values[::5, ::5]))) / _MEDIAN_DEVIATION


class Feed:
    """`now` only goes forwards, whatever the frames' times do.

    A `recorded` feed is sure to go on or to end, so waiting for its next frame costs nothing.
    """

    def __init__(self, first: Frame, recorded: bool = False) -> None:
        self.frame, self.recorded = first, recorded
        self.now = 0.0
        self.interval = 0.0
        self.latest = first.time
        self.ended = False
        self._thumbnail: Thumbnail | None = None
        self._earlier: Thumbnail | None = None

    def push(self, frame: Frame) -> None:
        self.interval = frame.time - self.latest if frame.time > self.latest else _LEAST_TICK
        self.now += self.interval
        self.frame, self.latest = frame, max(self.latest, frame.time)
        self._earlier, self._thumbnail = self._thumbnail or self._earlier, None

    @property
    def thumbnail(self) -> Thumbnail:
        if self._thumbnail is None:
            self._thumbnail = Thumbnail(self.frame)
        return self._thumbnail

    @property
    def noise(self) -> float:
        return self.thumbnail.noise(self._earlier or self.thumbnail)

    def next(self) -> Routine[bool]:
        """Wait for a frame. False once the stream has ended."""
        if not self.ended:
            yield None
        return not self.ended

    def until(self, time: float) -> Routine[None]:
        while self.now < time and (yield from self.next()):
            pass

    def until_change(self, reference: Thumbnail, deadline: float) -> Routine[bool]:
        """Wait for a frame that differs from `reference`. False if none does by `deadline`."""
        while not self.thumbnail.changes(reference).any():
            if self.now >= deadline or self.ended:
                return False
            yield from self.until(self.now + WATCH_SECONDS)
        return True

    def until_still(
        self, seconds: float, deadline: float, origin: Thumbnail | None = None
    ) -> Routine[bool]:
        """Wait for a picture that holds for `seconds`. False if none does by `deadline`.

        A fade away from `origin` is waited out, even past the deadline.
        """
        held, since, fade_deadline = self.thumbnail, self.now, self.now + _LONGEST_FADE
        while self.now < deadline and (yield from self.next()):
            yield from self.until(min(since + seconds, deadline))
            if origin and self.now < fade_deadline and self.thumbnail.fades_on(origin, held):
                deadline += self.now - since
            elif not self.thumbnail.changes(held).any():
                if self.now - since >= seconds:
                    return True
                continue
            held, since = self.thumbnail, self.now
        return False
