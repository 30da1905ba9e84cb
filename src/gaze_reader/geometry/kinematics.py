"""A pan-tilt head: which way its camera points, and which pose points it along a ray."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.settings import Settings, setting

FORWARD = (0.0, 0.0, 1.0)


class Pose(NamedTuple):
    """Joint positions in radians, as the robot reports and accepts them."""

    pan: float = 0.0
    tilt: float = 0.0


def rolled(angle: float) -> Floats:
    """Turns rays of a camera that is rolled clockwise by `angle` into those of an upright one."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def angle_between(first: ArrayLike, second: ArrayLike) -> float:
    (a, b, c), (x, y, z) = np.asarray(first).tolist(), np.asarray(second).tolist()
    across = math.hypot(b * z - c * y, c * x - a * z, a * y - b * x)
    return math.atan2(across, a * x + b * y + c * z)


@dataclass(frozen=True)
class Mount(Settings):
    """How the camera sits on the joints. The base frame is an upright camera's at pose (0, 0)."""

    pan_sign: int = setting(1, "1 if positive pan turns left, -1 if right.", bounds=(-1, 1))
    tilt_sign: int = setting(1, "1 if positive tilt looks down, -1 if up.", bounds=(-1, 1))
    camera_roll: float = setting(
        0.0,
        "Radians that the camera is rolled clockwise, seen from behind it.",
        bounds=(-3.15, 3.15),
    )
    deadband: float = setting(
        0.1,
        "Targets within this many radians of where the head is aimed leave it still. "
        "0 follows every fixation.",
        bounds=(0.0, 1.0),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, sign in (("pan_sign", self.pan_sign), ("tilt_sign", self.tilt_sign)):
            if abs(sign) != 1:
                raise GazeReaderError(f"{name} is {sign}; it must be 1 or -1")

    def rotation(self, pose: Pose) -> Floats:
        """The matrix that turns optical rays into base rays."""
        left, down = pose.pan * self.pan_sign, pose.tilt * self.tilt_sign
        cos, sin = math.cos(left), math.sin(left)
        pan = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        cos, sin = math.cos(down), math.sin(down)
        tilt = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
        return pan @ tilt @ rolled(self.camera_roll)

    def aim(self, pose: Pose, ray: ArrayLike) -> Pose:
        """The pose that puts the optical axis along `ray`, which was seen from `pose`."""
        x, y, z = self.rotation(pose) @ np.asarray(ray, float)
        pan = math.atan2(-x, z) * self.pan_sign
        nearest_pan = pose.pan + math.remainder(pan - pose.pan, math.tau)
        return Pose(nearest_pan, math.atan2(y, math.hypot(x, z)) * self.tilt_sign)

    def follow(self, pose: Pose, ray: ArrayLike, goal: Pose) -> Pose:
        """The goal after a fixation seen from `pose`: still `goal`, if within its deadband."""
        target = self.aim(pose, ray)
        apart = angle_between(self.rotation(target)[:, 2], self.rotation(goal)[:, 2])
        return target if apart > self.deadband else goal
