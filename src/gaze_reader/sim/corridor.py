"""A corridor with doors, door plates, posters, clutter and passers-by."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from gaze_reader.arrays import Floats, Image
from gaze_reader.sim import textures
from gaze_reader.sim.mobile_base import Route, Waypoint
from gaze_reader.sim.panels import Panel, Texture, cuboid, rectangle, upright
from gaze_reader.sim.scenery import Scenery, Walker, row_of_lamps

_DOORS_A_WALL, _BAY_LENGTH = 6, 3.0
_HEIGHT, _DOOR_WIDTH, _DOOR_HEIGHT, _ROOM_DEPTH = 2.5, 0.9, 2.05, 3.0
_LENGTH = (_DOORS_A_WALL + 2) * _BAY_LENGTH
_KINDS = "ROOM ROOM ROOM LAB WARD UNIT".split()
_USES = """OFFICE STORE KITCHEN LIBRARY ARCHIVE MEETING SERVER STAFF FINANCE PHYSICS SURGERY LOUNGE
STUDIO NURSES RECORDS LAUNDRY DESIGN OPTICS PRINTER LOCKERS""".split()
_INKS_AND_GROUNDS = (
    ((25, 25, 25), (240, 240, 240)),
    ((245, 245, 245), (110, 55, 25)),
    ((240, 240, 240), (45, 45, 45)),
    ((20, 25, 30), (130, 195, 220)),
)


@dataclass(frozen=True)
class _Wall:
    """The wall at `y`: the left one if that is positive."""

    y: float
    paint: list[int]

    def at(self, x: float, length: float, bottom: float, top: float, proud: float = 0.0) -> Floats:
        """A rectangle from `x` onward, that stands `proud` metres off the wall."""
        ends = [(x, self.inward(proud)), (x + length, self.inward(proud))]
        left, right = ends if self.y > 0 else ends[::-1]
        return upright(left, right, bottom, top)

    def inward(self, metres: float) -> float:
        return self.y - metres * math.copysign(1, self.y)


def corridor(seed: int, posters: list[Image]) -> Scenery:
    """Twelve plates, each with a number of its own. The first leg passes them all."""
    random = np.random.default_rng(seed)
    half_width, paint = random.uniform(0.95, 1.05), textures.any_colour(random, 185, 215)
    end = _LENGTH - _BAY_LENGTH
    stops = [(0.6, 0.0), (end, 0.0), (end, math.pi), (0.6, math.pi)]
    route = Route([Waypoint(x, 0.0, heading) for x, heading in stops], random.uniform(1.2, 1.4))
    world = Scenery(route, row_of_lamps(random, _LENGTH, 0.0, _HEIGHT))
    _add_shell(world, random, half_width, paint)
    count = 2 * _DOORS_A_WALL
    numbers = 100 * random.integers(1, 10) + random.choice(100, count, replace=False)
    uses, fonts = random.choice(_USES, count, replace=False), textures.fonts_of(seed)
    walls = _Wall(half_width, paint), _Wall(-half_width, paint)
    for index in range(count):
        wall, bay = walls[index % 2], (1 + index // 2) * _BAY_LENGTH
        # On the left the door comes first in its bay, and on the right the poster.
        door_x, spare_x = (bay + 0.2, bay + 1.95) if wall.y > 0 else (bay + 1.2, bay + 0.1)
        door_x += random.uniform(-0.1, 0.1)
        _add_doorway(world, random, wall, bay, door_x)
        _add_furnishings(world, random, wall, spare_x, posters)
        text = f"{random.choice(_KINDS)} {numbers[index]}\n{uses[index]}"
        colours = _INKS_AND_GROUNDS[random.integers(len(_INKS_AND_GROUNDS))]
        font, capitals = fonts[index // 2 % len(fonts)], random.uniform(0.04, 0.05)
        plate, width, height = textures.lettering(text, font, capitals, *colours)
        x, bottom = door_x + _DOOR_WIDTH + 0.12, random.uniform(1.35, 1.45)
        world.add_sign(text, wall.at(x, width, bottom, bottom + height, 0.008), plate)
    world.signs.sort(key=lambda sign: sign.corners[:, 0].min())
    for wall, x in zip(walls, random.permutation([0.4, 0.9]) * _LENGTH, strict=True):
        person, pace = Texture(textures.figure(random)), -random.uniform(1.0, 1.4)
        world.walkers.append(Walker(person, x, wall.inward(0.48), pace, (0.0, _LENGTH)))
    return world


def _add_shell(world: Scenery, random: Generator, half_width: float, paint: list[int]) -> None:
    """Floor, ceiling and lamps, and the walls of the two end bays, which have no doors."""
    flooring = textures.any_colour(random, 105, 135)
    for x in np.arange(0, _LENGTH, _BAY_LENGTH):
        faces = cuboid((x, -half_width, 0), (x + _BAY_LENGTH, half_width, _HEIGHT), inside=True)
        world.add(faces["-z"], textures.tiles(random, flooring, 6.0))
        world.add(faces["+z"], textures.tiles(random, (175, 175, 175), 1.0))
        for side in {0: ("-x", "-y", "+y"), _LENGTH - _BAY_LENGTH: ("+x", "-y", "+y")}.get(x, ()):
            world.add(faces[side], textures.painted_wall(random, paint))
    glow = Texture(np.full((8, 8, 4), 255, np.uint8))
    for x, y, z, _ in world.lamps:
        lamp = rectangle((x - 0.3, y + 0.2, z - 0.01), (0, -0.4, 0), (0.6, 0, 0))
        world.panels.append(Panel(lamp, glow))


def _add_doorway(world: Scenery, random: Generator, wall: _Wall, bay: float, x: float) -> None:
    """A bay's wall, with a door at `x` that is shut or shows the room behind it."""
    bay_end, door_end = bay + _BAY_LENGTH, x + _DOOR_WIDTH
    for start, end in ((bay, x), (door_end, bay_end)):
        world.add(
            wall.at(start, end - start, 0, _HEIGHT), textures.painted_wall(random, wall.paint)
        )
    lintel = textures.mottled(random, wall.paint, (32, 32), 1.5)
    world.add(wall.at(x, _DOOR_WIDTH, _DOOR_HEIGHT, _HEIGHT), lintel)
    if random.random() < 0.65:
        wood = (np.array([70, 110, 155]) * random.uniform(0.7, 1.2)).astype(int).tolist()
        world.add(wall.at(x, _DOOR_WIDTH, 0, _DOOR_HEIGHT), textures.door(random, wood))
        return
    room = cuboid((bay, wall.y, 0), (bay_end, wall.inward(-_ROOM_DEPTH), _HEIGHT), inside=True)
    del room["-y" if wall.y > 0 else "+y"]
    paint = textures.any_colour(random, 150, 230)
    for side, face in room.items():
        world.add(face, textures.mottled(random, paint), 0.6 if side == "-z" else 1.1)
    case = (bay_end - 0.35, wall.inward(-0.2), 0), (bay_end, wall.inward(-1.4), 1.9)
    world.add_box(*case, textures.bookcase(random))


def _add_furnishings(
    world: Scenery, random: Generator, wall: _Wall, x: float, posters: list[Image]
) -> None:
    """What hangs on, and stands before, the metre of wall from `x`."""
    if random.random() < 0.7:
        picture = posters[random.integers(len(posters))]
        height, width = np.array(picture.shape[:2]) / max(picture.shape) * random.uniform(0.5, 0.8)
        place = wall.at(x + 0.1, width, 1.9 - height, 1.9, 0.005)
        world.add(place, cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))
    if random.random() < 0.5:
        length, depth, height = random.uniform((0.3, 0.15, 0.3), (0.9, 0.25, 1.0))
        finish = textures.bookcase if height > 0.7 else textures.packaging
        world.add_box((x, wall.y, 0), (x + length, wall.inward(depth), height), finish(random))
