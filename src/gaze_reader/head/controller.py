"""From fixations to commands that keep the head's motion within its limits and speeds."""

import math
from collections.abc import Sequence

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.forms import FORMS, Form, Move, Target
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.monitor import Monitor
from gaze_reader.head.watchdog import Fault, Watchdog, apart

Ray = tuple[float, float, float]

_SAME_GOAL = 0.002
_FIRST_RETRY, _LAST_RETRY = 5.0, 300.0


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
        self.monitor = Monitor(head, self.joints)
        self.fault: Fault | None = None
        self.goal: Pose | None = None
        self._form = FORMS.get(head.command, Form)(head, mount, self.joints, self.monitor)
        self._watchdog: Watchdog | None = None
        self._unsent = self._streaming = self._releasing = self._stopped_for_good = False
        self._wanted_at = self._retry_at = -math.inf
        self._retry_after = _FIRST_RETRY

    @property
    def moving(self) -> bool:
        return self._unsent or self._watchdog is not None

    @property
    def held(self) -> bool:
        """Whether there is a fault that no retry, pause or silence clears."""
        return self.fault in (Fault.WRONG_WAY, Fault.WRONG_MOUNT, Fault.CONTRADICTED)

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
        if pose is None or self.held or now < self._retry_at or not all(map(math.isfinite, goal)):
            return
        goal = self.head.clip(goal)
        # The same goal again would restart the controller's spline, which jerks.
        if apart(goal, self._standing_goal(pose)) > _SAME_GOAL:
            self.goal, self._unsent, self._releasing, self._wanted_at = goal, True, False, now

    def step(self, now: float) -> Move | Target | None:
        """The command that is due, if any.

        Call it `head.rate` times a second while `moving`, and a few times a second otherwise.
        """
        pose = self.joints.pose(now)
        if pose is None:
            # A head that comes back has probably been restarted, but is wired as it was.
            self.reset()
            self.monitor.miss_reports(now)
            return None
        self.monitor.update(now)
        if self.monitor.lost:
            self._seek(now)
        if self._watchdog:
            self._watch(now, pose, self._watchdog)
        if self.goal is None or not self._unsent or (self.monitor.lost and not self._streaming):
            return None
        return self._send(now, self.goal, pose)

    def halt(self) -> None:
        """Drop the goal. A trajectory that was sent runs to its end."""
        self.goal = self._watchdog = None
        self._unsent = self._streaming = self._releasing = False

    def reset(self) -> None:
        """Halt, and forget a fault that may have passed."""
        self.halt()
        if not self.held:
            self.fault, self._retry_at, self._retry_after = None, -math.inf, _FIRST_RETRY

    def stop_for_good(self) -> None:
        """The images show that the head turns the wrong way."""
        self.halt()
        self.fault, self._stopped_for_good = Fault.WRONG_MOUNT, True

    def _standing_goal(self, pose: Pose) -> Pose:
        """The last goal, unless something else has moved the head away from it since."""
        if self.goal is None or (not self.moving and apart(pose, self.goal) > self.head.tolerance):
            self.halt()
            return pose
        return self.goal

    def _seek(self, now: float) -> None:
        """A head seems to go the wrong way under a second publisher too, until it stands still."""
        if self._stopped_for_good:
            return
        if self._watchdog is None and self.monitor.find(now):
            self._stopped_for_good = self.fault is Fault.WRONG_WAY
            if self.fault is Fault.CONTRADICTED:
                self.fault = None
        elif self.monitor.contradicted(self.monitor.lost_at):
            self.halt()
            self.fault = Fault.CONTRADICTED
        elif self._watchdog is None and now - self._wanted_at > 3 * self.head.timeout:
            self.halt()

    def _watch(self, now: float, pose: Pose, watchdog: Watchdog) -> None:
        if fault := watchdog.check(now, pose):
            self._give_up(now, fault, pose)
        elif now >= self.monitor.ends and not self._streaming and watchdog.keeps_up:
            self._watchdog, self.fault, self._retry_after = None, None, _FIRST_RETRY

    def _send(self, now: float, goal: Pose, pose: Pose) -> Move | Target | None:
        if not (self._watchdog or self._releasing or self._form.can_start(now)):
            self._give_up(now, Fault.OUT_OF_LIMITS, pose)
            return None
        command, last = self._form.next(now, goal)
        if command:
            self._unsent = self._streaming = not last
            if not (self._watchdog or self._releasing):
                joints = [self.monitor.envelopes[name] for name in self.head.ranges]
                self._watchdog = Watchdog(self.head, now, pose, joints)
        return command

    def _give_up(self, now: float, fault: Fault, pose: Pose) -> None:
        self.halt()
        if fault is Fault.STUCK and self.monitor.contradicted(now - 2 * self.head.timeout):
            fault = Fault.CONTRADICTED
        self.fault = fault
        if self.held:
            self.monitor.lose(now)
            return
        self._retry_at = now + self._retry_after
        self._retry_after = min(2 * self._retry_after, _LAST_RETRY)
        if fault is Fault.STUCK and self.head.clip(pose) == pose:
            # Stop pushing against whatever holds the head: as gently as any move, in case it is
            # the joint states that are stuck.
            self.goal, self._unsent, self._releasing, self._wanted_at = pose, True, True, now
