"""A 3D world: panels under lamps, the signs among them, passers-by, and the base's route."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats, Image
from gaze_reader.sim.mobile_base import Route
from gaze_reader.sim.panels import Panel, Texture, cuboid, upright

_AMBIENT_LIGHT = 0.5
_LIGHT_SAMPLES = 12


@dataclass(frozen=True, eq=False)
class Sign:
    """Ground truth, for scoring only. `corners`, shape (4, 3), go clockwise from the top left."""

    text: str
    corners: Floats


@dataclass(frozen=True, eq=False)
class Walker:
    """A figure that walks along the line at `y`, from `x` at time 0.

    It leaves at one end of `between` and comes in again at the other. One that turned round would
    keep pace with the base, and hide a sign for as long as that could be read.
    """

    texture: Texture
    x: float
    y: float
    velocity: float
    between: tuple[float, float]
    height: float = 1.75
    width: float = 0.5

    def panel(self, seconds: float, seen_from: Floats) -> Panel:
        """A cut-out that turns to the camera, and so is as wide from every side."""
        first, length = self.between[0], self.between[1] - self.between[0]
        x = first + (self.x - first + self.velocity * seconds) % length
        bearing = math.atan2(self.y - seen_from[1], x - seen_from[0])
        half = np.array([math.sin(bearing), -math.cos(bearing)]) * self.width / 2
        top = self.height + 0.015 * math.sin(11 * seconds)
        return Panel(upright((x, self.y) - half, (x, self.y) + half, 0, top), self.texture)


@dataclass(eq=False)
class Scenery:
    """`lamps` has a row for each: x, y, z and strength. Their light is painted on as panels are
    added."""

    route: Route
    lamps: Floats
    panels: list[Panel] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    walkers: list[Walker] = field(default_factory=list)

    def add(self, corners: Floats, picture: Image, shade: float = 1.0) -> None:
        light = cv2.resize(shade * self._light(corners), picture.shape[1::-1])
        gains = cv2.merge([light, light, light, np.ones_like(light)][: picture.shape[2]])
        self.panels.append(Panel(corners, Texture(cv2.multiply(picture, gains, dtype=cv2.CV_8U))))

    def add_sign(self, text: str, corners: Floats, picture: Image) -> None:
        self.signs.append(Sign(text, corners))
        self.add(corners, cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))

    def add_box(self, corner: ArrayLike, opposite: ArrayLike, picture: Image) -> None:
        for side, face in cuboid(corner, opposite).items():
            self.add(face, picture, {"x": 0.8, "y": 0.95, "z": 1.1}[side[1]])

    def panels_at(self, seconds: float, seen_from: Floats) -> list[Panel]:
        return self.panels + [walker.panel(seconds, seen_from) for walker in self.walkers]

    def _light(self, corners: Floats) -> Floats:
        steps = (np.arange(_LIGHT_SAMPLES) + 0.5) / _LIGHT_SAMPLES
        across, down = corners[1] - corners[0], corners[3] - corners[0]
        points = corners[0] + steps[:, None] * across + steps[:, None, None] * down
        squares = np.square(points[:, :, None] - self.lamps[:, :3]).sum(axis=-1)
        return (_AMBIENT_LIGHT + (self.lamps[:, 3] / (1 + squares)).sum(axis=-1)).astype(np.float32)


def row_of_lamps(random: np.random.Generator, length: float, y: float, z: float) -> Floats:
    """One every 3 m along x, of unequal strength."""
    return np.array([(x, y, z, random.uniform(0.3, 1.2)) for x in np.arange(0.5, length, 3.0)])
