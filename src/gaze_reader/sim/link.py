"""The head node's work without ROS: joint states to the controller, and its commands to a head."""

import math
from collections.abc import Sequence

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import Controller
from gaze_reader.head.limits import HeadSettings
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.settings import SimSettings


def profile_of(settings: SimSettings) -> HeadSettings:
    """The profile that the head's maker would give. One that cannot move has the usual speeds."""
    speed = settings.max_speed if settings.max_speed >= 0.01 else HeadSettings.pan_speed
    return HeadSettings(
        pan_min=-settings.pan_limit,
        pan_max=settings.pan_limit,
        tilt_min=-settings.tilt_limit,
        tilt_max=settings.tilt_limit,
        pan_speed=speed,
        tilt_speed=speed,
    )


class Link:
    """`mount` is what the controller is told, which need not be how the head is built."""

    def __init__(self, head: SimulatedHead, profile: HeadSettings, mount: Mount) -> None:
        kept = head.controller
        if kept is None or (kept.head, kept.mount) != (profile, mount):
            kept = head.controller = Controller(profile, mount)
        self.head, self.profile, self.controller = head, profile, kept
        head.advance(head.time)

    @property
    def stamp(self) -> int:
        return round(self.head.time * 1e9)

    def advance(self, time: float) -> None:
        """Run until `time`, at no less than the controller's rate."""
        start = self.head.time
        steps = max(1, math.ceil((time - start) * self.profile.rate - 1e-6))
        for left in reversed(range(steps)):
            self.head.advance(time - (time - start) * left / steps)
            self.report()
            self._step()

    def report(self) -> None:
        if self.head.powered:
            positions = self.profile.positions(self.head.pose)
            self.controller.joints.update(self.head.time, self.stamp, positions, positions.values())

    def look(self, stamp: int, ray: Sequence[float]) -> None:
        self.controller.look(self.head.time, stamp, ray)
        self._step()

    def _step(self) -> None:
        profile = self.profile
        if move := self.controller.step(self.head.time):
            goal = Pose(move.positions[profile.pan_joint], move.positions[profile.tilt_joint])
            self.head.command(goal, move.seconds if profile.command == "trajectory" else 0.0)
