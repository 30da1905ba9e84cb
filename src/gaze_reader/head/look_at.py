"""Keeps a look_at head that reports no joints within its limits, by adding up its turns."""

import math
from collections.abc import Sequence

import numpy as np

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import unit_ray
from gaze_reader.head.cubic import shortest_seconds
from gaze_reader.head.forms import Target, target
from gaze_reader.head.limits import HeadSettings

_SETTLING_SECONDS = 0.25


class DeadReckoning:
    """Takes the head to start at zero, to be moved by nothing else, and to reach its set speeds.

    A point is relative to the head's pose at its stamp, which is known only at rest. So a goal
    waits for the last move to end, unless both were seen in one frame. `clock` is the robot's time.
    """

    def __init__(self, head: HeadSettings, mount: Mount, now: float) -> None:
        self._head, self._mount = head, mount
        self.goal = self._sent = self._origin = self._seen_from = head.clip(Pose())
        self._frame = self._sent_at = self._rests_at = 0
        self._origin_stamp: int | None = None
        # Joint states that are about to be heard know better.
        self._free_at = now + head.timeout

    @property
    def moving(self) -> bool:
        return self.goal != self._sent

    def look(self, stamp: int, point: Sequence[float]) -> None:
        if ray := unit_ray(point):
            if stamp != self._frame or not stamp:
                self._frame, self._seen_from = stamp, self._pose_at(stamp)
                self._origin_stamp = None
            self.goal = self._head.clip(self._mount.follow(self._seen_from, ray, self.goal))

    def halt(self) -> None:
        self.goal = self._sent

    def step(self, now: float, clock: int) -> Target | None:
        if not self.moving or (self._origin_stamp is None and now < self._free_at):
            return None
        if self._origin_stamp is None:
            self._origin = self._sent
            self._origin_stamp = self._frame and min(max(self._frame, self._rests_at), clock)
        head = self._head
        needed = (
            shortest_seconds(end - at, 0.0, head.speed(name))
            for start in (self._origin, self._sent)
            for name, at, end in zip(head.ranges, start, self.goal, strict=True)
        )
        self._free_at = max(self._free_at, now + max(needed) + _SETTLING_SECONDS)
        self._sent, self._sent_at = self.goal, clock
        self._rests_at = clock + math.ceil((self._free_at - now) * 1e9)
        return target(head, self._mount, self._origin_stamp, self._origin, self.goal)

    def _pose_at(self, stamp: int) -> Pose:
        """A guess in mid-move, which affects the aim but not the sum."""
        if not stamp or stamp >= self._rests_at:
            return self._sent
        speeds = np.array([self._head.pan_speed, self._head.tilt_speed])
        reach = speeds * max(0, stamp - self._sent_at) / 1e9
        turned = np.subtract(self._sent, self._origin).clip(-reach, reach)
        return Pose(*(self._origin + turned).tolist())
