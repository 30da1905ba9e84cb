"""A head's joints, how far and how fast they may go, and how they are commanded."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.settings import Settings, setting

COMMAND_FORMS = ("trajectory", "positions", "joint_state", "look_at", "none")
_TURN = (-6.3, 6.3)


@dataclass(frozen=True)
class HeadSettings(Settings):
    command: str = setting(
        "trajectory",
        "What the head takes: a JointTrajectory, a Float64MultiArray of positions, a JointState, "
        "a PointStamped to look at, or nothing.",
        choices=COMMAND_FORMS,
    )
    command_topic: str = setting("", "Where commands go. Empty is the command form's usual topic.")
    joint_states_topic: str = setting("joint_states", "Where the joints are reported.")
    pan_joint: str = setting("head_pan_joint", "Name of the joint that turns left and right.")
    tilt_joint: str = setting("head_tilt_joint", "Name of the joint that turns up and down.")
    joints: tuple[str, ...] = setting(
        (), "All the joints of a command, in the controller's order. Empty is pan, then tilt."
    )
    fixed_positions: tuple[float, ...] = setting(
        (), "Where to hold each of `joints` other than pan and tilt, in their order."
    )
    pan_min: float = setting(-1.3, "Lowest pan position, in radians.", bounds=_TURN)
    pan_max: float = setting(1.3, "Highest pan position, in radians.", bounds=_TURN)
    tilt_min: float = setting(-0.75, "Lowest tilt position, in radians.", bounds=_TURN)
    tilt_max: float = setting(0.75, "Highest tilt position, in radians.", bounds=_TURN)
    pan_speed: float = setting(1.5, "Peak pan speed, in radians a second.", bounds=(0.01, 20.0))
    tilt_speed: float = setting(1.5, "Peak tilt speed, in radians a second.", bounds=(0.01, 20.0))
    rate: float = setting(
        50.0,
        "Setpoints a second during a move, for positions and joint_state.",
        bounds=(2.0, 200.0),
    )
    tolerance: float = setting(
        0.05, "Radians from its goal at which a joint has arrived.", bounds=(0.001, 0.5)
    )
    timeout: float = setting(
        1.0,
        "Seconds after which joint states are stale. A head still for twice that is stuck.",
        bounds=(0.05, 30.0),
    )
    look_distance: float = setting(1.0, "Metres to a look_at point.", bounds=(0.1, 100.0))

    def __post_init__(self) -> None:
        super().__post_init__()
        for axis, low, high in zip(Pose._fields, self.lowest, self.highest, strict=True):
            if low > high:
                raise GazeReaderError(f"{axis}_min is {low}, which is above {axis}_max, {high}")
        order, aimed = self.order, (self.pan_joint, self.tilt_joint)
        if len(set(order)) < len(order) or len(set(aimed) & set(order)) < 2:
            raise GazeReaderError(
                f"joints are {', '.join(order)}; they must name {aimed[0]} and {aimed[1]} once each"
            )
        fixed = self.fixed_positions
        if len(fixed) != len(order) - 2 or not all(map(math.isfinite, fixed)):
            raise GazeReaderError(
                f"fixed_positions is {list(fixed)}; it needs a number for each of the "
                f"{len(order) - 2} joints other than pan and tilt"
            )

    @property
    def order(self) -> tuple[str, ...]:
        return self.joints or (self.pan_joint, self.tilt_joint)

    @property
    def lowest(self) -> Pose:
        return Pose(self.pan_min, self.tilt_min)

    @property
    def highest(self) -> Pose:
        return Pose(self.pan_max, self.tilt_max)

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The limits of pan and then tilt, by their joints' names."""
        return {
            self.pan_joint: (self.pan_min, self.pan_max),
            self.tilt_joint: (self.tilt_min, self.tilt_max),
        }

    def pose(self, positions: Mapping[str, float]) -> Pose:
        return Pose(positions[self.pan_joint], positions[self.tilt_joint])

    def clip(self, pose: Pose) -> Pose:
        ranges = zip(pose, self.lowest, self.highest, strict=True)
        return Pose(*(min(max(position, low), high) for position, low, high in ranges))

    def positions(self, pose: Pose) -> dict[str, float]:
        """The position of every commanded joint at `pose`, in the controller's order."""
        aimed, fixed = (
            {self.pan_joint: pose.pan, self.tilt_joint: pose.tilt},
            iter(self.fixed_positions),
        )
        return {name: aimed[name] if name in aimed else next(fixed) for name in self.order}

    def speed(self, joint: str) -> float:
        """A fixed joint is brought to its place at the lower of the two speeds."""
        speeds = {self.pan_joint: self.pan_speed, self.tilt_joint: self.tilt_speed}
        return speeds.get(joint, min(self.pan_speed, self.tilt_speed))
