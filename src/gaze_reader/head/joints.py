"""Where the head is and was, from joint states that may be partial, shuffled, wrong or late."""

import math
from collections import deque
from collections.abc import Iterable

from gaze_reader.geometry.kinematics import Pose
from gaze_reader.head.limits import HeadSettings

_REMEMBERED_POSES = 4096
_STAMP_REACH_NS = 1_000_000_000
_MAX_NAMES_LISTED = 40


class Joints:
    """`now` is seconds on the caller's steady clock; stamps are the robot's own, in nanoseconds."""

    def __init__(self, head: HeadSettings) -> None:
        self._head = head
        self.positions: dict[str, float] = {}
        self.names_heard: set[str] = set()
        self._heard_at: dict[str, float] = {}
        self._history: deque[tuple[int, Pose]] = deque(maxlen=_REMEMBERED_POSES)

    def update(
        self, now: float, stamp: int, names: Iterable[str], positions: Iterable[float]
    ) -> None:
        head, ours = self._head, False
        for name, position in zip(names, positions, strict=False):
            if len(self.names_heard) < _MAX_NAMES_LISTED:
                self.names_heard.add(name)
            if name in head.order and math.isfinite(position):
                self.positions[name], self._heard_at[name], ours = float(position), now, True
        if ours and head.pan_joint in self.positions and head.tilt_joint in self.positions:
            pose = Pose(self.positions[head.pan_joint], self.positions[head.tilt_joint])
            self._history.append((stamp, pose))

    @property
    def ever_heard(self) -> bool:
        return bool(self._history)

    @property
    def stamp(self) -> int:
        """The stamp of the newest pose."""
        return self._history[-1][0]

    def pose(self, now: float) -> Pose | None:
        """The newest pose, unless there is none or it is stale."""
        if not self._history:
            return None
        heard = min(self._heard_at[self._head.pan_joint], self._heard_at[self._head.tilt_joint])
        return self._history[-1][1] if now - heard <= self._head.timeout else None

    def pose_at(self, stamp: int) -> Pose:
        """The pose stamped nearest to `stamp`; the newest if `stamp` is from another clock."""
        nearest_gap, nearest = _STAMP_REACH_NS, self._history[-1][1]
        for when, pose in reversed(self._history):
            gap = abs(when - stamp)
            if gap < nearest_gap:
                nearest_gap, nearest = gap, pose
            if when <= stamp:
                break
        return nearest
