"""The simulated head on a base that drives through a 3D world."""

import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.sim.corridor import corridor
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.mobile_base import MobileBase
from gaze_reader.sim.rasterizer import Viewpoint
from gaze_reader.sim.scene_camera import SceneCamera
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.shelf import shelf
from gaze_reader.sim.textures import photographs
from gaze_reader.sim.worlds import Still

_WORLDS = {"corridor": corridor, "shelf": shelf}


class MobileHead(SimulatedHead):
    """The base sets off at the first `advance`. `show` puts a flat picture in the world's place."""

    def __init__(self, settings: SimSettings, mount: Mount | None = None) -> None:
        self._no_picture = Still(np.zeros((1, 1, 3), np.uint8))
        super().__init__(settings, mount, self._no_picture)
        self.scenery = _WORLDS[settings.world](settings.seed, photographs(settings.posters))
        self.base = MobileBase(self.scenery.route, settings.speed, settings.seed)
        self._scene_camera = SceneCamera(self.camera)
        self._departure: float | None = None

    @property
    def arrived(self) -> bool:
        """Whether the base has driven past every sign."""
        return self._driven(self.time) >= self.base.arrival

    def advance(self, time: float) -> None:
        if self._departure is None or time < self._departure:
            self._departure = time
        super().advance(time)

    def capture(self) -> Frame:
        if self.world is not self._no_picture:
            return super().capture()
        exposed = self.time - self.settings.delay
        end, start = self.viewpoint(exposed), self.viewpoint(exposed - self.settings.exposure)
        seconds = self._driven(exposed)

        def image() -> Image:
            panels = self.scenery.panels_at(seconds, end.position)
            return self.optics.sense(self._scene_camera.expose(panels, end, start))

        return Frame(image, self.time, self.camera, self.pose)

    def viewpoint(self, time: float) -> Viewpoint:
        """Ground truth: the camera's pose in the world, at most `delay` and `exposure` ago."""
        position, rotation = self.base.viewpoint(self._driven(time))
        return Viewpoint(position, rotation @ self.mount.rotation(self._pose_at(time)))

    def _driven(self, time: float) -> float:
        return 0.0 if self._departure is None else time - self._departure
