"""Where the head is and was, from joint states that may be partial, shuffled, wrong or late."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import takewhile

from gaze_reader.geometry.kinematics import Pose
from gaze_reader.head.limits import HeadSettings

_REMEMBERED_POSES = 4096
_STAMP_REACH_NS = 1_000_000_000
_MAX_NAMES_LISTED = 40
# With room for a driver's rounding. A larger position is no wrapped angle.
_FULL_TURN = 6.3


class Joints:
    """`now` is seconds on the caller's steady clock; stamps are the robot's own, in nanoseconds."""

    def __init__(self, head: HeadSettings) -> None:
        self._head = head
        self.positions: dict[str, float] = {}
        self.names_heard: set[str] = set()
        # When the reports began, or came back after a silence.
        self.heard_since = math.inf
        self._reports: dict[str, deque[tuple[float, float]]] = {n: deque() for n in head.order}
        self._history: deque[tuple[int, Pose]] = deque(maxlen=_REMEMBERED_POSES)
        held = head.positions(head.lowest)
        self._ranges = {name: (at, at) for name, at in held.items()} | head.ranges

    def update(
        self, now: float, stamp: int, names: Iterable[str], positions: Iterable[float]
    ) -> None:
        head, ours, silent = self._head, False, self.pose(now) is None
        for name, position in zip(names, positions, strict=False):
            if len(self.names_heard) < _MAX_NAMES_LISTED:
                self.names_heard.add(name)
            if name in self._reports and math.isfinite(position):
                self.positions[name], ours = self._unwrapped(name, float(position)), True
                reports = self._reports[name]
                reports.append((now, self.positions[name]))
                while reports[0][0] < now - 2 * head.timeout:
                    reports.popleft()
        if ours and head.pan_joint in self.positions and head.tilt_joint in self.positions:
            self._history.append((stamp, head.pose(self.positions)))
            self.heard_since = now if silent else self.heard_since

    def _unwrapped(self, name: str, position: float) -> float:
        """The same angle in the turn of the joint's limits: some drivers report 0 to 2π.

        Where the limits span more than a turn, it is the one nearest to the last report.
        """
        if abs(position) > _FULL_TURN:
            return position
        (low, high), last = self._ranges[name], self.positions.get(name, position)
        return min(
            (position, position - math.tau, position + math.tau),
            key=lambda at: (max(low - at, at - high, self._head.tolerance), abs(at - last)),
        )

    def heard(self, name: str, since: float = -math.inf) -> list[float]:
        """The positions of a joint that came from `since` on, for twice `head.timeout` at most."""
        newest = takewhile(lambda report: report[0] >= since, reversed(self._reports[name]))
        return [position for _, position in newest][::-1]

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
        heard = min(self._reports[name][-1][0] for name in self._head.ranges)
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
