"""Streams in which text moves or changes, for tests and for benchmarks/moving_text.py.

frames = list(photograph_stream(image, "crossing"))
frames = list(display_stream("Door is unlocked", "Door is locked"))
frames = list(Drive("corridor", seed=0, speed=0.5).frames())
"""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gaze_reader import Camera, Frame, SimSettings, open_head
from gaze_reader.sim.optics import Optics
from gaze_reader.sim.panels import Texture
from gaze_reader.sim.textures import any_colour, fonts_of, mottled

RATE = 30
CHANGE_TIME = 1.5
PHOTOGRAPH_MOTIONS = ("crossing", "turning", "nearing")
_MOTION_SECONDS, _EXPOSURE, _MARGIN = 3.0, 0.008, 64


def _filmed(scene, seconds, seed):
    height, width = scene(0.0).shape[:2]
    optics = Optics(SimSettings(width=max(width, 64), height=max(height, 64), seed=seed), 0.0)
    for tick in range(round(seconds * RATE)):
        yield Frame(optics.sense(scene(tick / RATE)), tick / RATE)


def photograph_stream(image, motion="still", seed=0):
    """`image` fills the view and stays, or moves before a wall for three seconds.

    Half-way through a motion it is at its slowest, whole, upright and at its own size.
    """
    if motion == "still":
        return _filmed(lambda time: image, 2.0, seed)
    height, width = image.shape[:2]
    size, random = (width + 2 * _MARGIN, height + 2 * _MARGIN), np.random.default_rng(seed)
    wall = mottled(random, any_colour(random, 90, 160), size, grain=8.0)
    texture, side = Texture(image), random.choice([-1, 1])

    def scene(time):
        end, start = (_outline(motion, t, side, image, size) for t in (time, time - _EXPOSURE))
        level = texture.level(*np.linalg.norm(end[[1, 3]] - end[0], axis=1))
        source = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * level.shape[1::-1] - 0.5
        copies = min(math.ceil(np.abs(end - start).max() + 1e-9), 6)
        for copy in range(copies):
            outline = start + (end - start) * (copy + 0.5) / copies
            warp = cv2.getPerspectiveTransform(np.float32(source), np.float32(outline))
            view = cv2.warpPerspective(
                level, warp, size, wall.copy(), borderMode=cv2.BORDER_TRANSPARENT
            )
            if copy == 0:
                mean = view
            else:
                mean = cv2.addWeighted(mean, copy / (copy + 1), view, 1 / (copy + 1), 0)
        return mean

    return _filmed(scene, _MOTION_SECONDS, seed)


def _outline(motion, time, side, image, size):
    """The photograph's corners in the view."""
    linear = 2 * time / _MOTION_SECONDS - 1
    progress, (height, width) = 0.4 * linear + 0.6 * linear**3, image.shape[:2]
    camera = Camera.from_field_of_view(*size)
    turn, place = np.zeros(3), np.array([0.0, 0.0, camera.fx])
    if motion == "crossing":
        place[:2] = side * progress * (width + _MARGIN), 20 * progress
    elif motion == "turning":
        turn[1:] = side * progress * 1.1, progress * 0.4
    elif motion == "nearing":
        place[2] /= np.interp(progress, (-1, 0, 1), (0.3, 1.0, 1.3))
    else:
        raise ValueError(f"motion is {motion!r}; it must be still or one of {PHOTOGRAPH_MOTIONS}")
    flat = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * (width, height, 0) / 2
    return camera.pixels(flat @ cv2.Rodrigues(turn)[0].T + place)


def display_lines(text, among_lines):
    return ["Station 4 north", text, "Press for help"] if among_lines else [text]


def display_stream(before, after, among_lines=False, seed=0):
    """A left-aligned display that changes at CHANGE_TIME, and stays as long again.

    `seed` also picks its font, size and colours. Odd and even seeds share no font.
    """
    random, fonts = np.random.default_rng(seed), fonts_of(seed)
    size, left = int(random.integers(26, 38)), int(random.integers(60, 90))
    font = ImageFont.truetype(str(fonts[seed // 2 % len(fonts)]), 2 * size)
    ink, ground = [((25,) * 3, (225,) * 3), ((150, 240, 170), (30,) * 3)][random.integers(2)]
    wall = mottled(random, any_colour(random, 90, 160), (640, 480), grain=8.0)

    def picture(text):
        screen, lines = Image.new("RGB", (1160, 480), ground), display_lines(text, among_lines)
        for row, line in enumerate(lines):
            place = 2 * (left - 30), 240 + 3 * size * (row - len(lines) // 2)
            ImageDraw.Draw(screen).text(place, line, ink, font, anchor="lm")
        view = wall.copy()
        view[120:360, 30:610] = cv2.resize(np.array(screen), (580, 240))
        return cv2.GaussianBlur(view, (0, 0), 0.6)

    first, second = picture(before), picture(after)
    return _filmed(lambda time: first if time < CHANGE_TIME else second, 2 * CHANGE_TIME, seed)


class Drive:
    """A fixed camera's way through a 3D world. `signs` and `outline` are for scoring only."""

    def __init__(self, world, **settings):
        self.settings = SimSettings(world=world, **settings)
        self._head = open_head(self.settings)
        self.signs, self.seconds = self._head.scenery.signs, self._head.base.arrival

    def frames(self, start=0.0, end=None):
        """With calibration, and no joints or odometry. Each is rendered when it is looked at."""
        head = open_head(self.settings)
        head.advance(0.0)
        for tick in range(round(start * RATE), round((end or self.seconds) * RATE)):
            head.advance(tick / RATE)
            frame = head.capture()
            yield Frame(lambda frame=frame: frame.image, frame.time, frame.camera)

    def outline(self, sign, time):
        """The sign's corners in the frame of that time."""
        position, rotation = self._head.base.viewpoint(time - self.settings.delay)
        return self._head.camera.pixels((sign.corners - position) @ rotation)

    def last_whole(self, sign):
        """The last time at which all of the sign is inside the frame, hidden or not."""
        size = self.settings.width, self.settings.height
        for time in np.arange(self.seconds, 0, -0.1):
            corners = self.outline(sign, time)
            if (corners >= 0).all() and (corners < size).all():
                return float(time)
        return None
