"""The reader's side of the head: where it was sent, and what the images say of how it moves."""

import math
from collections import deque
from statistics import median_high

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.geometry.camera import DEFAULT_FIELD_OF_VIEW
from gaze_reader.geometry.kinematics import FORWARD, Mount, Pose, angle_between, rolled
from gaze_reader.reading.events import Fixation
from gaze_reader.tracking.view import View

# Shares of the view. Until a movement has been measured, it may be twice what was meant.
FIRST_STEP, LONGEST_STEP = 0.25, 0.9
# Radians. A smaller movement says nothing reliable about the head.
TELLING = 0.04
ASSUMED_SPEED, ASSUMED_LATENCY = 1.5, 0.2


class Gaze:
    """Rays are those of the newest view's camera, whose focal length is too short by `gain`.

    `reach` holds the lowest and the highest pose that the head has not refused.
    """

    def __init__(self, mount: Mount, field_of_view: float) -> None:
        self.mount = mount
        self.pose = self.goal = Pose()
        self.wrong_ways = 0
        self.reach = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])
        self._gains: deque[float] = deque(maxlen=5)
        # Views with no calibration assume the default field of view; the gain makes up the rest.
        self._uncalibrated_gain = math.tan(DEFAULT_FIELD_OF_VIEW / 2) / math.tan(field_of_view / 2)
        self._expected_gain, self._calibrated = 1.0, True

    @property
    def gain(self) -> float:
        measured = median_high(self._gains) if self._gains else 1.0
        return self._expected_gain * (1.0 if 0.85 < measured < 1.15 else measured)

    @property
    def in_flight(self) -> bool:
        """Whether the head has been sent somewhere since the last view."""
        return self.goal != self.pose

    def true_rays(self, rays: Floats) -> Floats:
        rays = rays * (1, 1, self.gain)
        return rays / np.linalg.norm(rays, axis=-1, keepdims=True)

    def aim(self, ray: Floats) -> Pose:
        return self.mount.aim(self.pose, self.true_rays(ray))

    def within_reach(self, pose: Pose) -> Pose:
        return Pose(*np.clip(pose, *self.reach).tolist())

    def limit_reach(self, refused: Pose) -> None:
        """The head turns no further than it is towards `refused`."""
        way = np.subtract(refused, self.pose)
        for joint in np.flatnonzero(np.abs(way) > 0.5 * np.abs(way).max()):
            self.reach[int(way[joint] > 0), joint] = self.pose[joint]

    def field(self, view: View) -> Floats:
        """Radians that the view spans in pan and in tilt."""
        camera = view.camera
        halves = np.array([camera.width / camera.fx, camera.height / camera.fy]) / 2 / self.gain
        return 2 * np.arctan(halves[:: -1 if abs(math.sin(self.mount.camera_roll)) > 0.7 else 1])

    def seconds_to(self, rays: Floats) -> Floats:
        """How long the head takes to get there."""
        angles = np.arccos(np.clip(self.true_rays(rays)[..., 2], -1, 1))
        return ASSUMED_LATENCY + angles / ASSUMED_SPEED

    def fixate(self, view: View, ray: Floats) -> Fixation:
        return self._fixation(view, self.true_rays(ray))

    def face(self, view: View, pose: Pose) -> Fixation:
        return self._fixation(view, self._turn(pose)[:, 2])

    def saccade(self, view: View, pose: Pose, reach: float | None = None) -> Fixation | None:
        """A fixation towards `pose` that moves the head, or None if it is as near as it gets."""
        ray, camera = self._turn(pose)[:, 2], view.camera
        angle = angle_between(ray, FORWARD)
        direction = ray[:2] / max(math.hypot(*ray[:2]), 1e-9)
        views_per_radian = np.abs(direction * (camera.fx / camera.width, camera.fy / camera.height))
        view_angle = 2 * math.atan2(0.5, views_per_radian.max() * self.gain)
        least = max(1.05 * self.mount.deadband, min(TELLING, 0.1 * view_angle))
        if angle < 0.55 * least or least > 0.7 * view_angle:
            return None
        reach = reach or (LONGEST_STEP if self._gains else FIRST_STEP)
        step = max(min(angle, reach * view_angle, 1.2), least)
        # A goal within the deadband of the last one would be ignored.
        return self._fixation(view, np.r_[direction * math.sin(step), math.cos(step)])

    def _fixation(self, view: View, ray: Floats) -> Fixation:
        self.goal = self.mount.follow(self.pose, ray, self.goal)
        x, y = view.camera.pixels(ray / (1, 1, self.gain)).tolist()
        return Fixation(view.time, (x, y), (float(ray[0]), float(ray[1]), float(ray[2])))

    def guesses(self, before: View, after: View) -> list[Floats]:
        """How rays may have turned from one view to the other, likeliest first."""
        same_pixels = np.linalg.inv(after.camera.matrix) @ before.camera.matrix
        reached = self._reached(before, after)
        if reached == self.pose:
            return [same_pixels]
        lens = np.diag([1, 1, self.gain])
        return [np.linalg.inv(lens) @ self._turn(reached).T @ lens @ same_pixels, same_pixels]

    def _reached(self, before: View, after: View) -> Pose:
        return after.pose if before.pose and after.pose else self.goal

    def _turn(self, reached: Pose) -> Floats:
        return self.mount.rotation(self.pose).T @ self.mount.rotation(reached)

    def progress(self, motion: Floats) -> float:
        """How much of the way to its goal the head has come, by the images."""
        meant, made = self._turn(self.goal)[:2, 2], self.true_rays(new_axis(motion))[:2]
        return float(meant @ made / max(meant @ meant, 1e-9))

    def learn(self, before: View, after: View, motion: Floats) -> None:
        """Compare how the image moved with how the joints did, or else were told to."""
        upright = rolled(self.mount.camera_roll)
        meant = upright @ self._turn(self._reached(before, after))[:, 2]
        made = upright @ new_axis(motion)
        if min(meant[2], made[2]) <= 0 or math.hypot(*meant[:2]) < TELLING:
            return
        meant, made = meant[:2] / meant[2], made[:2] / made[2]
        telling = np.abs(meant) >= max(TELLING, 0.3 * np.abs(meant).max())
        if (made[telling] / meant[telling] < -0.3 * self._expected_gain).any():
            self.wrong_ways += 1
        elif 0.25 < (gain := float(made @ meant / (meant @ meant)) / self._expected_gain) < 4:
            self._gains.append(gain)
            self.wrong_ways = 0

    def settle(self, view: View, motion: Floats | None = None) -> None:
        """Start afresh from `view`, reckoning the pose from the images if no joints give it."""
        if view.pose:
            self.pose = view.pose
        elif motion is not None:
            self.pose = self.aim(new_axis(motion))
        self.goal = self.pose
        if view.calibrated != self._calibrated:
            self._gains.clear()
        self._calibrated = view.calibrated
        self._expected_gain = 1.0 if view.calibrated else self._uncalibrated_gain


def new_axis(motion: Floats) -> Floats:
    """Where the camera points after a motion, as a ray from before it."""
    return np.linalg.inv(motion)[:, 2]
