"""The head node's work without ROS: joint states to the controller, and its commands to a head."""

import math
from collections.abc import Sequence

from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.controller import Controller
from gaze_reader.head.forms import Move, Target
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
        head.advance(head.time)
        self.head, self.profile = head, profile
        kept = head.controller
        if kept and (kept.head, kept.mount) == (profile, mount):
            self.controller = kept
            return
        self.controller = head.controller = Controller(profile, mount)
        # The head has stood there for long enough to be trusted.
        for share in (1.2, 0.6, 0.0):
            self._report(head.time - share * profile.timeout)

    @property
    def stamp(self) -> int:
        return round(self.head.time * 1e9)

    def advance(self, time: float) -> None:
        """Run until `time`, at no less than the controller's rate."""
        start = self.head.time
        steps = max(1, math.ceil((time - start) * self.profile.rate - 1e-6))
        for left in reversed(range(steps)):
            self.head.advance(time - (time - start) * left / steps)
            self._report(self.head.time)
            self.step()

    def look(self, stamp: int, ray: Sequence[float]) -> None:
        self.controller.look(self.head.time, stamp, ray)

    def _report(self, time: float) -> None:
        if self.head.powered:
            positions = self.profile.positions(self.head.pose)
            self.controller.joints.update(time, round(time * 1e9), positions, positions.values())

    def step(self) -> None:
        command = self.controller.step(self.head.time)
        if isinstance(command, Target):
            seen_from = self.controller.joints.pose_at(command.stamp)
            self.head.command(self.head.mount.aim(seen_from, command.point))
        elif command:
            obey(self.head, self.profile, command)


def obey(head: SimulatedHead, profile: HeadSettings, move: Move) -> None:
    """Give `head` as much of `move` as the profile's message carries."""
    goal = profile.pose(move.positions)
    if profile.command == "joint_state":
        head.command(goal, speeds=(profile.pan_speed, profile.tilt_speed))
    else:
        head.command(goal, move.seconds if profile.command == "trajectory" else 0.0)
