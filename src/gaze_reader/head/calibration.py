"""Measure how the camera sits on the head, from how the image shifts in two small moves."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.limits import HeadSettings

STEP = 0.08
# Longer than the slowest camera's delay, so that the last image shows the head at rest.
_WATCH_SECONDS = 1.5
_WORKING_WIDTH = 640
_FEWEST_MATCHES = 15


class Sample(NamedTuple):
    """An image as it arrives, with the joints as they are by then."""

    time: float
    pose: Pose
    image: Image


@dataclass(frozen=True)
class Calibration:
    """`focal_length` is in pixels, and `delay` is seconds by which images trail joint states."""

    mount: Mount
    focal_length: float
    field_of_view: float
    delay: float


def calibrate(head: HeadSettings, mount: Mount) -> Generator[Pose | None, Sample, Calibration]:
    """Send it each sample. It yields the goals to move to, and ends where it started."""
    first = yield None
    home, width = head.clip(first.pose), first.image.shape[1]
    seconds = _WATCH_SECONDS + 2 * STEP / min(head.pan_speed, head.tilt_speed)
    shifts, delays = [], []
    rest = yield from _watch(home, seconds)
    for axis, name in enumerate(Pose._fields):
        roomier = 1 if head.highest[axis] - home[axis] >= home[axis] - head.lowest[axis] else -1
        goal = head.clip(home._replace(**{name: home[axis] + roomier * STEP}))
        moving = yield from _watch(goal, seconds)
        start, rest = rest[-1], (yield from _watch(home, seconds))
        shift, delay = _measure(start, moving, axis)
        shifts.append(shift * width / start.image.shape[1])
        delays.append(delay)
    # A head that looks up or down pans its view by less than it pans its joint.
    found, focal = solve(shifts[0] / math.cos(home.tilt), shifts[1], mount)
    return Calibration(found, focal, 2 * math.atan(width / 2 / focal), max(0.0, *delays))


def solve(per_pan: Floats, per_tilt: Floats, believed: Mount) -> tuple[Mount, float]:
    """The mount and focal length, from the image's shift in pixels per radian of each joint.

    An upright camera's image moves right as it pans left, and up as it tilts down. Flipping both
    signs moves it as half a turn of roll does, so the answer nearer to `believed` is taken.
    """
    lengths = float(np.hypot(*per_pan)), float(np.hypot(*per_tilt))
    if abs(per_pan @ per_tilt) > 0.35 * math.prod(lengths) or max(lengths) > 1.6 * min(lengths):
        raise GazeReaderError(
            "pan and tilt do not shift the image equally and at right angles; "
            "check the joints' names, and keep the scene still"
        )

    def candidate(pan_sign: int) -> Mount:
        roll = math.atan2(-pan_sign * per_pan[1], pan_sign * per_pan[0])
        tilt_sign = 1 if per_tilt @ (-math.sin(roll), -math.cos(roll)) > 0 else -1
        return replace(believed, pan_sign=pan_sign, tilt_sign=tilt_sign, camera_roll=roll)

    def surprise(mount: Mount) -> float:
        flips = (mount.pan_sign != believed.pan_sign) + (mount.tilt_sign != believed.tilt_sign)
        return abs(math.remainder(mount.camera_roll - believed.camera_roll, math.tau)) + 0.4 * flips

    return min(candidate(1), candidate(-1), key=surprise), sum(lengths) / 2


def _watch(goal: Pose, seconds: float) -> Generator[Pose | None, Sample, list[Sample]]:
    samples = [_reduced((yield goal))]
    while samples[-1].time - samples[0].time < seconds:
        samples.append(_reduced((yield None)))
    return samples


def _reduced(sample: Sample) -> Sample:
    grey = (
        sample.image if sample.image.ndim == 2 else cv2.cvtColor(sample.image, cv2.COLOR_BGR2GRAY)
    )
    scale = min(1.0, _WORKING_WIDTH / grey.shape[1])
    return sample._replace(
        image=cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    )


def _measure(start: Sample, moving: list[Sample], axis: int) -> tuple[Floats, float]:
    """Pixels of shift per radian, and how much later the image is half-way than the joint."""
    name, turned = Pose._fields[axis], moving[-1].pose[axis] - start.pose[axis]
    if abs(turned) < STEP / 3:
        raise GazeReaderError(f"the {name} joint moved {turned:.3f} rad when sent {STEP} rad away")
    shift = image_shift(start.image, moving[-1].image)
    if shift is None:
        raise GazeReaderError(
            "the view has too little detail; face a still, well-lit page or scene"
        )
    if np.hypot(*shift) < 2:
        raise GazeReaderError(
            f"the {name} joint moved but the image did not; is this the head's camera?"
        )
    joint = [(s.time, (s.pose[axis] - start.pose[axis]) / turned) for s in (start, *moving)]
    image = [(start.time, 0.0)]
    for sample in moving:
        if image[-1][1] < 0.5 and (so_far := image_shift(start.image, sample.image)) is not None:
            image.append((sample.time, so_far @ shift / (shift @ shift)))
    return shift / turned, _half_way(image) - _half_way(joint)


def _half_way(progress: list[tuple[float, float]]) -> float:
    after = next(index for index, (_, done) in enumerate(progress) if done >= 0.5)
    times, done = zip(*progress[after - 1 : after + 1], strict=True)
    return float(np.interp(0.5, done, times))


def image_shift(before: Image, after: Image) -> Floats | None:
    """How far the scene at the centre of `before` has moved; None if it cannot be found."""
    orb = cv2.ORB.create(800, nlevels=1)
    (old, old_looks), (new, new_looks) = (orb.detectAndCompute(i, None) for i in (before, after))
    if min(len(old), len(new)) < _FEWEST_MATCHES:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
    if len(matches) < _FEWEST_MATCHES:
        return None
    sources = np.array([old[match.queryIdx].pt for match in matches])
    targets = np.array([new[match.trainIdx].pt for match in matches])
    homography, agreeing = cv2.findHomography(sources, targets, cv2.RANSAC, 2.0)
    if homography is None or agreeing.sum() < _FEWEST_MATCHES:
        return None
    centre = np.array([[before.shape[::-1]]]) / 2
    return (cv2.perspectiveTransform(centre, homography) - centre).ravel()
