"""From fixations to joint commands that are finite, within limits and never too fast."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.watchdog import Fault, Watchdog, apart

Ray = tuple[float, float, float]

# A controller joins two points at rest with a cubic, whose peak speed is 1.5 times its mean.
# From full speed the other way, the peak is 2.13 times the mean.
_PEAK_FROM_REST, _PEAK_WHILE_MOVING = 1.5, 2.2
_SHORTEST_MOVE = 0.05
_SAME_GOAL = 0.002
_FIRST_RETRY, _LAST_RETRY = 5.0, 300.0


@dataclass(frozen=True)
class Move:
    """Reach `positions`, which are in the controller's order, in `seconds`."""

    positions: Mapping[str, float]
    seconds: float


def unit_ray(point: Sequence[float]) -> Ray | None:
    """The direction of `point`, or None if it has none."""
    length = math.hypot(*point)
    if not 1e-9 < length < math.inf:
        return None
    x, y, z = point
    return x / length, y / length, z / length


class Controller:
    """Owns no clock. Give `joints` their states, call `look`, and send whatever `step` returns."""

    def __init__(self, head: HeadSettings, mount: Mount) -> None:
        self.head, self.mount = head, mount
        self.joints = Joints(head)
        self.fault: Fault | None = None
        self.goal: Pose | None = None
        self._watchdog: Watchdog | None = None
        self._unsent = False
        self._setpoint: dict[str, float] | None = None
        self._stepped = self._arrives = self._retry_at = -math.inf
        self._retry_after = _FIRST_RETRY

    @property
    def moving(self) -> bool:
        return self._watchdog is not None

    def look(self, now: float, stamp: int, point: Sequence[float]) -> None:
        """Aim at `point`, in the optical frame as it was at `stamp`, unless in the deadband."""
        pose, ray = self.joints.pose(now), unit_ray(point)
        if pose is None or ray is None:
            return
        standing = self._standing_goal(pose)
        goal = self.mount.follow(self.joints.pose_at(stamp), ray, standing)
        if goal != standing:
            self.go_to(now, goal)

    def go_to(self, now: float, goal: Pose) -> None:
        """Head for the nearest pose to `goal` that is within the limits."""
        pose = self.joints.pose(now)
        if pose is None or now < self._retry_at or not all(map(math.isfinite, goal)):
            return
        goal = self.head.clip(goal)
        # The same goal again would restart the controller's spline, which jerks.
        if apart(goal, self._standing_goal(pose)) > _SAME_GOAL:
            self.goal, self._unsent = goal, True
            self._watchdog = self._watchdog or Watchdog(self.head, now, pose)

    def step(self, now: float) -> Move | None:
        """The command that is due, if any. Call it `head.rate` times a second while `moving`."""
        pose = self.joints.pose(now)
        if pose is None:
            self._forgive_silence()
        if pose is None or self.goal is None or self._watchdog is None:
            return None
        if fault := self._watchdog.check(now, pose, self.goal):
            return self._give_up(now, fault, pose)
        if self._unsent:
            streamed = self.head.command in ("positions", "joint_state")
            return (
                self._next_setpoint(now, pose, self.goal)
                if streamed
                else self._whole_move(now, self.goal)
            )
        if now >= self._arrives and apart(pose, self.goal) <= self.head.tolerance:
            self._watchdog, self.fault, self._retry_after = None, None, _FIRST_RETRY
        return None

    def halt(self) -> None:
        """Drop the goal. The next move starts from the measured pose."""
        self.goal = self._watchdog = self._setpoint = None
        self._unsent = False

    def reset(self) -> None:
        """Halt, and forget any fault."""
        self.halt()
        self.fault, self._retry_at, self._retry_after = None, -math.inf, _FIRST_RETRY

    def _standing_goal(self, pose: Pose) -> Pose:
        """The last goal, unless something else has moved the head away from it since."""
        if self.goal is None or (not self.moving and apart(pose, self.goal) > self.head.tolerance):
            self.halt()
            return pose
        return self.goal

    def _forgive_silence(self) -> None:
        """A head that comes back has probably been restarted, but is wired as it was."""
        if self.fault is Fault.WRONG_WAY:
            self.halt()
        else:
            self.reset()

    def _give_up(self, now: float, fault: Fault, pose: Pose) -> Move | None:
        self.halt()
        self.fault = fault
        if fault is Fault.WRONG_WAY:
            self._retry_at = math.inf
            return None
        self._retry_at = now + self._retry_after
        self._retry_after = min(2 * self._retry_after, _LAST_RETRY)
        if self.head.clip(pose) != pose:
            return None
        # Stop pushing against whatever holds the head.
        return Move(self._measured(self.head.positions(pose)), self.head.timeout)

    def _measured(self, positions: Mapping[str, float]) -> dict[str, float]:
        """`positions`, with each joint that is reported put where it really is."""
        return {name: self.joints.positions.get(name, at) for name, at in positions.items()}

    def _seconds(self, start: Mapping[str, float], end: Mapping[str, float]) -> float:
        """How long the slowest joint needs at its full speed."""
        return max(abs(end[name] - start[name]) / self.head.speed(name) for name in end)

    def _whole_move(self, now: float, goal: Pose) -> Move:
        end = self.head.positions(goal)
        peak = _PEAK_WHILE_MOVING if now < self._arrives else _PEAK_FROM_REST
        seconds = max(_SHORTEST_MOVE, peak * self._seconds(self._measured(end), end))
        self._unsent, self._arrives = False, now + seconds
        return Move(end, seconds)

    def _next_setpoint(self, now: float, pose: Pose, goal: Pose) -> Move | None:
        period, end = 1 / self.head.rate, self.head.positions(goal)
        # However late this call is, the step is one period's, so the head never jumps.
        allowed = min(now - self._stepped, period)
        if allowed < period / 2:
            return None
        if self._setpoint is None:
            start = self._measured(end)
            inside = self.head.clip(pose)
            self._setpoint = start | {
                self.head.pan_joint: inside.pan,
                self.head.tilt_joint: inside.tilt,
            }
            allowed -= self._seconds(start, self._setpoint)
            if allowed < 0:
                return self._give_up(now, Fault.OUT_OF_LIMITS, pose)
        start, remaining = self._setpoint, self._seconds(self._setpoint, end)
        self._stepped, self._unsent = now, remaining > allowed
        if self._unsent:
            end = {name: at + (end[name] - at) * allowed / remaining for name, at in start.items()}
        self._setpoint = end
        return Move(end, period)
