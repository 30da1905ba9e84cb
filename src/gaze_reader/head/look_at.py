"""From fixations to points for a robot that does its own kinematics and keeps its own speed."""

from collections.abc import Sequence

from gaze_reader.arrays import Floats
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.head.controller import Controller, unit_ray


class LookAt:
    """Where joint states come, `controller` keeps the limits and watches the head."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._stamp, self._goal = -1, Pose()

    def point(self, now: float, stamp: int, point: Sequence[float]) -> Floats | None:
        """What to look at, in the optical frame as it was at `stamp`; None to stay."""
        controller, ray = self._controller, unit_ray(point)
        if ray is None:
            return None
        if controller.joints.ever_heard:
            before = controller.goal
            controller.look(now, stamp, ray)
            pose, goal = controller.joints.pose_at(stamp), controller.goal
        else:
            # Without joint states, only goals that were seen in the same frame can be compared.
            pose, before = Pose(), self._goal if stamp == self._stamp else Pose()
            goal = controller.head.clip(controller.mount.follow(pose, ray, before))
            self._stamp, self._goal = stamp, goal
        if goal is None or goal == before:
            return None
        rotation = controller.mount.rotation
        return rotation(pose).T @ rotation(goal)[:, 2] * controller.head.look_distance
