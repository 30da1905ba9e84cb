"""For each command form, the next command towards a goal that keeps the motion within limits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.cubic import Cubic, shortest_seconds
from gaze_reader.head.envelope import Bounds
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.monitor import Monitor

_SHORTEST_MOVE = 0.05
# Seconds for which a robot can look up a past pose: half of tf2's default.
_TF_MEMORY = 5.0


@dataclass(frozen=True)
class Move:
    """Reach `positions`, which are in the controller's order, in `seconds`."""

    positions: Mapping[str, float]
    seconds: float


@dataclass(frozen=True)
class Target:
    """Look at `point`, which is in the optical frame as it was at `stamp`."""

    point: Floats
    stamp: int


def target(head: HeadSettings, mount: Mount, stamp: int, pose: Pose, goal: Pose) -> Target:
    """What takes a head that was at `pose` at `stamp` to `goal`."""
    return Target(mount.rotation(pose).T @ mount.rotation(goal)[:, 2] * head.look_distance, stamp)


class Form:
    """`next` gives the command, or None if it has to wait, and whether that is the goal's last."""

    def __init__(self, head: HeadSettings, mount: Mount, joints: Joints, monitor: Monitor) -> None:
        self._head, self._mount, self._joints, self._monitor = head, mount, joints, monitor
        self._sent = -math.inf

    def next(self, now: float, goal: Pose) -> tuple[Move | Target | None, bool]:
        raise NotImplementedError

    def can_start(self, now: float) -> bool:
        """Get ready to move from rest. False if the head is too far outside its limits."""
        return True

    def _jump(self, now: float, positions: Mapping[str, float]) -> None:
        self._sent = now
        for name, at in positions.items():
            self._monitor.envelopes[name].jump(now, at)


class Trajectories(Form):
    """One point for each goal, timed for the worst state in which it may find the head.

    The controller's cubic starts at the joint's velocity, so a long move swings far past the point
    where it began. A goal waits while that could pass a limit, which is until the head has slowed.
    """

    def next(self, now: float, goal: Pose) -> tuple[Move | None, bool]:
        head, end = self._head, self._head.positions(goal)
        if now - self._sent < 0.5 / head.rate:
            return None, False
        possible = self._monitor.possible(now)
        needed = (
            shortest_seconds(end[name] - start, velocity, head.speed(name))
            for name, bounds in possible.items()
            for start, velocity in bounds.corners
        )
        seconds = max(_SHORTEST_MOVE, *needed)
        for name, (low, high) in head.ranges.items():
            bounds = possible[name]
            allowed = Bounds(min(low, bounds.low), max(high, bounds.high))
            cubics = (Cubic(*corner, end[name], seconds) for corner in bounds.corners)
            if any(allowed.distance(cubic.turning_point) > 1e-9 for cubic in cubics):
                return None, False
        self._sent = now
        for name, bounds in possible.items():
            reported = self._joints.positions.get(name, end[name])
            self._monitor.envelopes[name].glide(now, bounds, reported, end[name], seconds)
        return Move(end, seconds), True


class Setpoints(Form):
    """Small steps for a controller that does not interpolate, each from the one before."""

    def can_start(self, now: float) -> bool:
        head, monitor = self._head, self._monitor
        places = monitor.standing(now) or {}
        # A controller that was not listening has not moved the head to the last setpoint.
        if any(p.distance(self._setpoint(now)[n]) > head.tolerance for n, p in places.items()):
            monitor.find(now)
        start = self._setpoint(now)
        return self._seconds(start, self._inside(start)) <= 1 / head.rate

    def next(self, now: float, goal: Pose) -> tuple[Move | None, bool]:
        period, end = 1 / self._head.rate, self._head.positions(goal)
        # However late this call is, the step is one period's, so the head never jumps.
        allowed = min(now - self._sent, period)
        if allowed < period / 2:
            return None, False
        last = self._setpoint(now)
        start = self._inside(last)
        allowed = max(0.0, allowed - self._seconds(last, start))
        remaining = self._seconds(start, end)
        if remaining > allowed:
            end = {name: at + (end[name] - at) * allowed / remaining for name, at in start.items()}
        self._jump(now, end)
        return Move(end, period), remaining <= allowed

    def _setpoint(self, now: float) -> dict[str, float]:
        return {name: each.setpoint(now) for name, each in self._monitor.envelopes.items()}

    def _inside(self, positions: dict[str, float]) -> dict[str, float]:
        head = self._head
        return positions | dict(zip(head.ranges, head.clip(head.pose(positions)), strict=True))

    def _seconds(self, start: Mapping[str, float], end: Mapping[str, float]) -> float:
        """How long the slowest joint needs at its full speed."""
        return max(abs(end[name] - start[name]) / self._head.speed(name) for name in end)


class Points(Form):
    """One point for each goal, relative to the last joint state at which the head stood.

    A moving head is not quite where its joint states say, and would miss the goal by as much.
    """

    _origin: tuple[float, int, Pose, list[Bounds]] | None = None

    def next(self, now: float, goal: Pose) -> tuple[Target | None, bool]:
        head, joints, monitor = self._head, self._joints, self._monitor
        standing = monitor.standing(now)
        places = [(standing or monitor.possible(now))[name] for name in head.ranges]
        if standing or all(place.high - place.low <= head.tolerance / 2 for place in places):
            self._origin = now, joints.stamp, head.pose(joints.positions), places
        if self._origin is None:
            return None, False
        stood_at, stamp, pose, places = self._origin
        # A stamp of zero means "now".
        if now - stood_at > (_TF_MEMORY if stamp else 0.0):
            return None, False
        ray = target(head, self._mount, stamp, pose, goal).point
        starts = product(*(place[:2] for place in places))
        misses = np.array([self._mount.aim(Pose(*start), ray) for start in starts]) - goal
        misses = (misses + math.pi) % math.tau - math.pi
        safe = np.clip(goal, head.lowest - misses.min(axis=0), head.highest - misses.max(axis=0))
        goal = head.clip(Pose(*safe.tolist()))
        self._jump(now, head.positions(goal))
        return target(head, self._mount, stamp, pose, goal), True


FORMS: dict[str, type[Form]] = {
    "trajectory": Trajectories,
    "positions": Setpoints,
    "joint_state": Setpoints,
    "look_at": Points,
}
