"""A shop's shelf with a row of identical price tags, which a sideways camera is driven past."""

import math

import numpy as np
from numpy.random import Generator

from gaze_reader.arrays import Image
from gaze_reader.sim import textures
from gaze_reader.sim.mobile_base import Route, Waypoint
from gaze_reader.sim.panels import Texture, cuboid, upright
from gaze_reader.sim.scenery import Scenery, Walker, row_of_lamps

_TAGS, _TAG_PITCH, _FIRST_TAG = 12, 0.4, 3.2
_LENGTH = 2 * _FIRST_TAG + (_TAGS - 1) * _TAG_PITCH
_FRONT, _BACK, _HEIGHT = 0.9, 1.3, 2.6
_BOARDS, _TAGGED_BOARD, _RAIL = (0.35, 0.75, 1.15, 1.55), 1.15, 0.08
_GOODS = ("Green tea", "Oat milk", "Brown rice", "Olive oil", "Sea salt", "Coffee", "Red beans")


def shelf(seed: int, posters: list[Image]) -> Scenery:
    """The shelf is on the left. The first leg starts and ends with no tag in view."""
    random = np.random.default_rng(seed)
    stops = [Waypoint(_FIRST_TAG - 1.0, 0.0), Waypoint(_LENGTH - _FIRST_TAG + 1.0, 0.0)]
    route = Route(stops, camera_height=1.2, camera_yaw=math.pi / 2)
    world = Scenery(route, row_of_lamps(random, _LENGTH, 0.0, _HEIGHT - 0.3))
    for side, face in cuboid((0, -1.5, 0), (_LENGTH, _BACK, _HEIGHT), inside=True).items():
        world.add(face, textures.tiles(random, (170, 175, 180), 4.0), 0.7 if side == "+y" else 1.0)
    for index, x in enumerate(np.arange(1.0, _LENGTH - 1, 2.0)):
        world.add(upright((x + 0.8, -1.49), (x, -1.49), 1.1, 1.8), posters[index % len(posters)])
    for height in _BOARDS:
        _add_board(world, random, height)
    text = f"{random.choice(_GOODS)}\n{random.integers(1, 20)}.{random.integers(10)}9"
    fonts = textures.fonts_of(seed)
    tag, width, height = textures.lettering(
        text, fonts[seed // 2 % len(fonts)], 0.018, (25, 25, 25), (225, 245, 250)
    )
    y, top = _FRONT - 0.003, _TAGGED_BOARD - (_RAIL - height) / 2
    for x in _FIRST_TAG - width / 2 + _TAG_PITCH * np.arange(_TAGS):
        world.add_sign(text, upright((x, y), (x + width, y), top - height, top), tag)
    person, x = Texture(textures.figure(random)), _LENGTH - random.uniform(0.5, 2.0)
    world.walkers.append(Walker(person, x, 0.6, -1.0, (0.0, _LENGTH), width=0.4))
    return world


def _add_board(world: Scenery, random: Generator, height: float) -> None:
    """A board with runs of identical cartons on it."""
    x, end = 1.5, _LENGTH - 1.5
    steel = textures.mottled(random, (130, 125, 120), (1024, 32))
    world.add_box((x, _FRONT, height - _RAIL), (end, _BACK, height), steel)
    while x < end - 0.8:
        carton, (width, tall) = textures.packaging(random), random.uniform((0.12, 0.15), (0.2, 0.3))
        for _ in range(random.integers(2, 5)):
            y = _FRONT + random.uniform(0.02, 0.06)
            world.add_box((x, y, height), (x + width, y + 0.15, height + tall), carton)
            x += width + random.uniform(0.005, 0.03)
