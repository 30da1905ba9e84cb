"""Notices a head that does not go where it is sent."""

from enum import Enum

import numpy as np

from gaze_reader.geometry.kinematics import Pose
from gaze_reader.head.limits import HeadSettings

_PROGRESS = 0.005
# More than a servo overshoots by, and little enough to stop a head before it hits something.
_STRAY = 0.25


class Fault(Enum):
    STUCK = "the head is stuck, or its controller ignores commands"
    WRONG_WAY = "the head moves away from its goals; check the order and signs of its joints"
    OUT_OF_LIMITS = "the head is outside its limits, so a first setpoint would make it jump"


def apart(first: Pose, second: Pose) -> float:
    """Radians between two poses, on the joint where they differ most."""
    return max(abs(first.pan - second.pan), abs(first.tilt - second.tilt))


class Watchdog:
    """Watches one spell of movement, from rest to rest, however often its goal changes."""

    def __init__(self, head: HeadSettings, now: float, start: Pose) -> None:
        self._head = head
        self._low = self._high = np.array(start)
        self._anchor, self._anchor_time = start, now

    def check(self, now: float, pose: Pose, goal: Pose) -> Fault | None:
        self._low, self._high = np.minimum(self._low, goal), np.maximum(self._high, goal)
        strayed = max(*(self._low - pose), *(pose - self._high))
        if strayed > _STRAY:
            return Fault.WRONG_WAY
        if apart(pose, self._anchor) > _PROGRESS or apart(pose, goal) <= self._head.tolerance:
            self._anchor, self._anchor_time = pose, now
        if now - self._anchor_time <= 2 * self._head.timeout:
            return None
        return Fault.WRONG_WAY if strayed > 2 * self._head.tolerance else Fault.STUCK
