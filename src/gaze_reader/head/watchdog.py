"""Notices a head that does not go where it is sent."""

import math
from enum import Enum

from gaze_reader.geometry.kinematics import Pose
from gaze_reader.head.envelope import Bounds, Envelope, hull
from gaze_reader.head.limits import HeadSettings

_PROGRESS = 0.005
# More than a servo overshoots by, and little enough to stop a head before it hits something.
_STRAY = 0.25


class Fault(Enum):
    STUCK = "the head is stuck, or its controller ignores commands"
    WRONG_WAY = (
        "the head moves away from its goals, and is held until the nodes restart; "
        "check the order and signs of its joints"
    )
    WRONG_MOUNT = (
        "the image moves against the joints, so the head is held until the nodes restart; "
        "run `gaze-reader calibrate`"
    )
    CONTRADICTED = "the joint states contradict each other; look for a second publisher of them"
    OUT_OF_LIMITS = "the head is outside its limits, so a first setpoint would make it jump"


def apart(first: Pose, second: Pose) -> float:
    """Radians between two poses, on the joint where they differ most."""
    return max(abs(first.pan - second.pan), abs(first.tilt - second.tilt))


class Watchdog:
    """Watches one spell of movement, from rest to rest, however often its goal changes."""

    def __init__(self, head: HeadSettings, now: float, pose: Pose, joints: list[Envelope]) -> None:
        self._head, self._joints = head, joints
        self._path = [joint.reportable() for joint in joints]
        self._anchor, self._anchor_time = pose, now
        self.keeps_up = False

    def check(self, now: float, pose: Pose) -> Fault | None:
        joints = zip(self._path, self._joints, strict=True)
        self._path = [hull([path, joint.reportable()]) for path, joint in joints]
        strayed = max(map(Bounds.distance, self._path, pose))
        if strayed > _STRAY:
            return Fault.WRONG_WAY
        due = (Pose(*(joint.setpoint(time) for joint in self._joints)) for time in (now, math.inf))
        self.keeps_up = any(apart(pose, each) <= self._head.tolerance for each in due)
        if self.keeps_up or apart(pose, self._anchor) > _PROGRESS:
            self._anchor, self._anchor_time = pose, now
        if now - self._anchor_time <= 2 * self._head.timeout:
            return None
        return Fault.WRONG_WAY if strayed > 2 * self._head.tolerance else Fault.STUCK
