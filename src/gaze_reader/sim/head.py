"""A pan-tilt head with a camera. It owns no clock: time passes only in `advance`."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.sim.optics import Optics
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import Still, World, open_world


class SimulatedHead:
    """`mount` is how the head is really built, which need not be what the reader was told."""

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
        self._speed = settings.max_speed
        self._history: deque[tuple[float, float, float]] = deque()

    def show(self, picture: Image, span: float = 0.0) -> None:
        """Hang another picture, `span` views wide, or as large as fits the view."""
        self.world, self.optics = Still(picture), Optics(self.settings, span)

    def show_text(self, text: str) -> None:
        self.world, span = open_world(replace(self.settings, source="", text=text or " "))
        self.optics = Optics(self.settings, span)

    def command(self, goal: Pose, duration: float = 0.0) -> None:
        """Head for `goal`, as far as the joints allow, taking at least `duration` seconds."""
        if not all(map(math.isfinite, goal)):
            return
        limits = np.array([self.settings.pan_limit, self.settings.tilt_limit])
        self.goal = Pose(*np.clip(goal, -limits, limits).tolist())
        distance = max(abs(to - at) for to, at in zip(self.goal, self.pose, strict=True))
        self._speed = min(
            self.settings.max_speed, distance / duration if duration > 0 else math.inf
        )

    def advance(self, time: float) -> None:
        """Let the joints move until `time`. The first call, or a step back, only sets the clock."""
        elapsed = time - self.time
        if not self._history or elapsed < 0:
            self._history.clear()
        elif elapsed > 0:
            before = self.pose
            self.pose = self._move(elapsed)
            self.velocity = Pose(*(np.subtract(self.pose, before) / elapsed).tolist())
        self.time = time
        self._history.append((time, *self.pose))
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

    def _move(self, seconds: float) -> Pose:
        pan, tilt = (
            self._servo(*joint, seconds) for joint in zip(self.pose, self.goal, strict=True)
        )
        return Pose(pan, tilt)

    def _servo(self, position: float, goal: float, seconds: float) -> float:
        """A first-order lag whose speed saturates, solved exactly so that any step size will do."""
        if self._speed == 0:
            return position
        error, lag = abs(goal - position), self.settings.lag
        saturated = min(seconds, max(0.0, error / self._speed - lag))
        error = (error - self._speed * saturated) * math.exp((saturated - seconds) / lag)
        return goal - math.copysign(error, goal - position)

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
    return SimulatedHead(settings, mount)
