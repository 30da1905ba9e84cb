"""A pan-tilt head with a camera. It owns no clock: time passes only in `advance`."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import Controller
from gaze_reader.head.cubic import Cubic
from gaze_reader.head.servo import follow
from gaze_reader.sim.optics import Optics
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import Still, World, open_world

_CONTROL_PERIOD = 0.004


class SimulatedHead:
    """`mount` is how the head is really built, which need not be what the reader was told.

    `controller` is kept here by `simulate`, so that a second call goes on where the first ended.
    """

    def __init__(
        self,
        settings: SimSettings | None = None,
        mount: Mount | None = None,
        world: World | None = None,
    ) -> None:
        self.settings = settings = settings or SimSettings()
        self.mount = mount or Mount()
        self.world, span = (world, settings.span) if world else open_world(settings)
        self.optics = Optics(settings, span)
        self.camera = self.optics.camera
        self.time = 0.0
        self.pose = self.goal = self.velocity = Pose()
        self.powered = True
        self.controller: Controller | None = None
        self._cubics = [Cubic(0.0, 0.0, 0.0, 0.0)] * 2
        self._elapsed = 0.0
        self._speeds = [settings.max_speed] * 2
        self._history: deque[tuple[float, float, float]] = deque()

    def show(self, picture: Image, span: float = 0.0) -> None:
        """Hang another picture, `span` views wide, or as large as fits the view."""
        self.world, self.optics = Still(picture), Optics(self.settings, span)

    def show_text(self, text: str) -> None:
        self.world, span = open_world(
            replace(self.settings, source="", text=text or " ", world="page")
        )
        self.optics = Optics(self.settings, span)

    def command(
        self, goal: Pose, duration: float = 0.0, speeds: Sequence[float] = (math.inf, math.inf)
    ) -> None:
        """Replace the last command, as ros2_control does, with no regard for any limit.

        Over a `duration` the setpoint follows a cubic from the joints' present position and
        velocity, so it may swing past `goal`. With none it jumps. The servos follow it at no more
        than `speeds`, as far as their end stops.
        """
        if not self.powered or not all(map(math.isfinite, goal)):
            return
        self.goal, self._elapsed = goal, 0.0
        joints = zip(self.pose, self.velocity, goal, strict=True)
        self._cubics = [Cubic(*joint, duration) for joint in joints]
        self._speeds = [min(speed, self.settings.max_speed) for speed in speeds]

    def switch_off(self, pose: Pose | None = None) -> None:
        """Stand at `pose`, or here, and take no commands until `powered` is set again."""
        self.pose, self.velocity = pose or self.pose, Pose()
        self.command(self.pose)
        self.powered = False

    def advance(self, time: float) -> None:
        """Let the joints move until `time`. The first call, or a step back, only sets the clock."""
        if not self._history or time < self.time:
            self._history.clear()
            self._history.append((time, *self.pose))
            self.time = time
        while self.time < time:
            remaining = time - self.time
            gliding = self._elapsed < self._cubics[0].seconds
            seconds = remaining / math.ceil(remaining / _CONTROL_PERIOD) if gliding else remaining
            start = self._setpoint()
            self._elapsed += seconds
            if self.powered:
                self.pose, self.velocity = self._move(start, self._setpoint(), seconds)
            self.time = time if seconds == remaining else self.time + seconds
            self._history.append((self.time, *self.pose))
        needed = time - self.settings.delay - self.settings.exposure
        while len(self._history) > 1 and self._history[1][0] <= needed:
            self._history.popleft()

    def capture(self) -> Frame:
        """The frame that arrives now, with the joints as they are now. It shows `delay` ago.

        Raises GazeReaderError while a webcam gives no images.
        """
        picture = self.world.picture(self.time)
        exposed = self.time - self.settings.delay
        end, start = self._pose_at(exposed), self._pose_at(exposed - self.settings.exposure)
        return Frame(lambda: self._render(picture, end, start), self.time, self.camera, self.pose)

    def _render(self, picture: Image, end: Pose, start: Pose) -> Image:
        return self.optics.render(picture, self.mount.rotation(end), self.mount.rotation(start))

    def _setpoint(self) -> Pose:
        stops = self.settings.pan_limit, self.settings.tilt_limit
        wanted = (cubic.at(self._elapsed)[0] for cubic in self._cubics)
        return Pose(*(min(max(at, -stop), stop) for at, stop in zip(wanted, stops, strict=True)))

    def _move(self, start: Pose, end: Pose, seconds: float) -> tuple[Pose, Pose]:
        """The pose and velocity once the setpoint has gone from `start` to `end`."""
        joints = zip(self.pose, start, end, self._speeds, strict=True)
        pan, tilt = (follow(*joint, self.settings.lag, seconds) for joint in joints)
        return Pose(pan[0], tilt[0]), Pose(pan[1], tilt[1])

    def _pose_at(self, time: float) -> Pose:
        if not self._history:
            return self.pose
        times, pans, tilts = zip(*self._history, strict=True)
        return Pose(float(np.interp(time, times, pans)), float(np.interp(time, times, tilts)))


def open_head(settings: SimSettings | None = None, mount: Mount | None = None) -> SimulatedHead:
    """The head of the engine that `settings` name."""
    if settings and settings.engine == "mujoco":
        from gaze_reader.sim.mujoco_head import MujocoHead

        return MujocoHead(settings, mount)
    if settings and settings.world != "page":
        from gaze_reader.sim.mobile_head import MobileHead

        return MobileHead(settings, mount)
    return SimulatedHead(settings, mount)
