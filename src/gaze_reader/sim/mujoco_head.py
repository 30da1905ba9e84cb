"""A head that MuJoCo moves and renders, with links that have mass and a lens off their axes."""

import math
import os
import weakref
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import World

# Metres. The lens is ahead of, above and to the left of where the joint axes cross.
LENS, POSTER_DISTANCE = (0.08, 0.03, 0.07), 0.7
_LONGEST_STEP_SECONDS = 5.0

_MODEL = """
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.002" integrator="implicitfast"/>
  <visual>
    <global offwidth="{width}" offheight="{height}"/>
    <quality offsamples="0" shadowsize="0"/>
    <headlight ambient="0.55 0.55 0.55" diffuse="0 0 0" specular="0 0 0"/>
  </visual>
  <asset>
    <texture name="poster" type="2d" file="poster.png"/>
    <material name="poster" texture="poster" specular="0"/>
  </asset>
  <default>
    <geom contype="0" conaffinity="0"/>
    <position kp="20" kv="0.8" forcerange="-3 3"/>
  </default>
  <worldbody>
    <light pos="-0.3 0.4 0.6" dir="1 -0.3 -0.4" diffuse="0.5 0.5 0.5" cutoff="80" exponent="1"/>
    <geom type="plane" pos="{wall} 0 0" xyaxes="0 -1 0 0 0 1" size="4 3 0.2" rgba="0.5 0.5 0.5 1"/>
    <geom type="plane" pos="{distance} 0 {lens[2]}" xyaxes="0 -1 0 0 0 1"
          size="{half_width} {half_height} 0.05" material="poster"/>
    <body>
      <joint name="pan" axis="0 0 {pan_sign}"/>
      <inertial pos="0 0 0" mass="0.5" diaginertia="0.002 0.002 0.002"/>
      <body>
        <joint name="tilt" axis="0 {tilt_sign} 0"/>
        <inertial pos="0.02 0 0.04" mass="1" diaginertia="0.006 0.006 0.006"/>
        <camera name="eye" pos="{lens[0]} {lens[1]} {lens[2]}" fovy="{fovy}"
                xyaxes="0 {left} {down} 0 {down} {up}"/>
      </body>
    </body>
  </worldbody>
  <actuator><position joint="pan"/><position joint="tilt"/></actuator>
</mujoco>
"""


def _import_mujoco() -> Any:
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("MUJOCO_GL", "osmesa")
    try:
        import mujoco
    except (ImportError, AttributeError) as error:  # PyOpenGL raises the latter with no OSMesa.
        raise GazeReaderError(
            f"MuJoCo cannot be loaded ({error}); install gaze_reader[mujoco], "
            "and libosmesa6 on a machine with no display"
        ) from error
    return mujoco


class MujocoHead(SimulatedHead):
    """Shows one still picture at a time. `lag`, `exposure` and `distortion` do not apply."""

    def __init__(
        self,
        settings: SimSettings | None = None,
        mount: Mount | None = None,
        world: World | None = None,
    ) -> None:
        super().__init__(settings, mount, world)
        if self.settings.distortion:
            raise GazeReaderError("MuJoCo's camera has no lens distortion; set it to 0")
        self._mujoco = _import_mujoco()
        self._unspent = 0.0
        self._close: Callable[[], object] | None = None
        self._build(self.world.picture(0.0))

    def _build(self, picture: Image) -> None:
        camera, mujoco, roll = self.camera, self._mujoco, self.mount.camera_roll
        metres = self.optics.zoom(picture) / camera.fx * (POSTER_DISTANCE - LENS[0])
        model = _MODEL.format(
            width=camera.width,
            height=camera.height,
            fovy=math.degrees(2 * math.atan(camera.height / 2 / camera.fy)),
            lens=LENS,
            distance=POSTER_DISTANCE,
            wall=POSTER_DISTANCE + 0.3,
            half_width=metres * picture.shape[1] / 2,
            half_height=metres * picture.shape[0] / 2,
            pan_sign=self.mount.pan_sign,
            tilt_sign=self.mount.tilt_sign,
            left=-math.cos(roll),
            down=-math.sin(roll),
            up=math.cos(roll),
        )
        assets = {"poster.png": cv2.imencode(".png", picture)[1].tobytes()}
        self._model = mujoco.MjModel.from_xml_string(model, assets)
        self._state, self._seen = mujoco.MjData(self._model), mujoco.MjData(self._model)
        self._state.qpos[:] = self._state.ctrl[:] = self.pose
        self._state.time = self.time
        if self._close:
            self._close()
        self._renderer = mujoco.Renderer(self._model, camera.height, camera.width)
        # Left to the interpreter's exit, the renderer would outlive its OpenGL library.
        self._close = weakref.finalize(self, self._renderer.close)
        self._hung_world: World = self.world

    def _move(self, start: Pose, end: Pose, seconds: float) -> tuple[Pose, Pose]:
        state, step = self._state, self._model.opt.timestep
        if tuple(state.qpos) != self.pose:
            state.qpos[:] = state.ctrl[:] = self.pose
        # The engine's step is fixed, so what is left of `seconds` is carried to the next call.
        steps, self._unspent = divmod(self._unspent + min(seconds, _LONGEST_STEP_SECONDS), step)
        reach = np.multiply(self._speeds, step)
        for _ in range(int(steps)):
            state.ctrl += (end - state.ctrl).clip(-reach, reach)
            self._mujoco.mj_step(self._model, state)
        return Pose(*state.qpos.tolist()), Pose(*state.qvel.tolist())

    def _render(self, picture: Image, end: Pose, start: Pose) -> Image:
        if self.world is not self._hung_world:
            self._build(picture)
        self._seen.qpos[:] = end
        self._mujoco.mj_forward(self._model, self._seen)
        self._renderer.update_scene(self._seen, "eye")
        return self.optics.sense(cv2.cvtColor(self._renderer.render(), cv2.COLOR_RGB2BGR))
