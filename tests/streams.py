"""Streams and faulty heads to read in, for the loop's tests and its benchmark."""

import copy
import textwrap
from dataclasses import dataclass, field
from itertools import count

import cv2
import numpy as np
from stills import reader_with

from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Line, Word
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.sim.head import open_head
from gaze_reader.sim.optics import Optics
from gaze_reader.sim.page import render_page
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.simulate import simulate

RATE = 30
PAPER_OPTIONS = {"language": "it", "planner": "map", "model": "italian_verbs", "fovea": 1}
POSTER = """\
Visitors must sign the book before entering this walled garden,
where rare plants from five continents grow beside an old canal."""


def fresh_reader(mount=None, options=None, **settings):
    """A reader with no past. It shares its networks, which are slow to load, with the others."""
    reader = copy.copy(reader_with(**(options or {})))
    reader.settings, reader.mount = LoopSettings(**settings), mount or Mount()
    reader.state, reader._block_ids = ReaderState(), count()
    reader.forget()
    return reader


def words_of(events):
    return [event.text for event in events if isinstance(event, Word)]


def lines_of(events):
    return [event.text for event in events if isinstance(event, Line)]


@dataclass
class Robot:
    """`built` is the head's real mount where it differs from `mount`. `fault` alters each frame.

    `profile` is what the head's controller is told, where that is not the simulator's own limits.
    """

    sim: dict = field(default_factory=dict)
    loop: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    mount: Mount = field(default_factory=Mount)
    built: Mount | None = None
    fault: object = None
    profile: HeadSettings | None = None

    def face(self, text, span=2.0):
        self.reader = fresh_reader(self.mount, self.options, **self.loop)
        settings = SimSettings(**{"text": text, "span": span, "rate": 15.0} | self.sim)
        self.head = open_head(settings, self.built or self.mount)
        return self

    def run(self, seconds=120.0, until_read=True):
        tap = self.fault and (lambda frame: self.fault(frame, self.head))
        options = {"until_read": until_read, "tap": tap, "profile": self.profile}
        return list(simulate(self.reader, self.head, seconds, **options))


def uncalibrated(frame, head):
    return Frame(lambda: frame.image, frame.time, None, frame.pose)


def pixels_only(frame, head):
    return Frame(lambda: frame.image, frame.time)


def shuffled_times(frame, head):
    error = np.random.default_rng(round(frame.time * 1000)).uniform(-1, 1)
    return Frame(lambda: frame.image, frame.time + error, frame.camera, frame.pose)


def trembling(frame, head):
    """Never the same twice, as with a humming motor."""
    shift = np.array([[1, 0, np.sin(37 * frame.time)], [0, 1, np.sin(29 * frame.time)]])

    def image():
        size = frame.image.shape[1::-1]
        return cv2.warpAffine(frame.image, shift, size, borderMode=cv2.BORDER_REPLICATE)

    return Frame(image, frame.time, frame.camera, frame.pose)


def jolted(frame, head):
    """Smeared sideways, enough for the print to count as changed."""
    return Frame(lambda: cv2.blur(frame.image, (7, 1)), frame.time, frame.camera, frame.pose)


def camera_away(start, end):
    return lambda frame, head: None if start < frame.time < end else frame


def head_away(start, end, rehomes=False):
    """No joint states and no movement for a while, after which the head may be back at zero."""

    def fault(frame, head):
        if not start < frame.time < end:
            head.powered = True
            return frame
        head.switch_off(Pose() if rehomes else None)
        return None if rehomes else Frame(lambda: frame.image, frame.time, frame.camera)

    return fault


def card(text, size=20):
    page = render_page(textwrap.fill(text, 36) if "\n" not in text else text, size, 1.5, 1.2)
    return cv2.cvtColor(page, cv2.COLOR_GRAY2BGR)


def clutter(seed=0):
    """A room with no text in it: blobs and edges of many sizes."""
    chance = np.random.default_rng(seed)
    room = cv2.resize(chance.integers(60, 200, (6, 8, 3), np.uint8), (640, 480))
    for _ in range(25):
        centre, axes = chance.integers(0, 640, 2).tolist(), chance.integers(15, 90, 2).tolist()
        cv2.ellipse(room, centre, axes, 30, 0, 360, chance.integers(0, 256, 3).tolist(), -1)
    return room


ROOM = clutter()


def held(picture, x=0.0, y=0.0, degrees=0.0, zoom=1.0, room=ROOM):
    """`picture` in front of `room`, moved from the middle."""
    middle = np.array(picture.shape[1::-1]) / 2
    pose = cv2.getRotationMatrix2D(middle.tolist(), degrees, zoom)
    pose[:, 2] += np.array(room.shape[1::-1]) / 2 - middle + (x, y)
    return cv2.warpAffine(
        picture, pose, room.shape[1::-1], dst=room.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )


def in_a_hand(picture, time, sway=1.0):
    """Drifting, turning, nearing and trembling, blurred by an 8 ms exposure."""

    def at(t):
        x, y = 40 * np.sin(2.1 * t) + 3 * np.sin(17 * t), 30 * np.sin(1.3 * t + 1)
        turn, zoom = 6 * np.sin(1.7 * t), 0.08 * np.sin(0.9 * t)
        return held(picture, sway * x, sway * y, sway * turn, 1 + sway * zoom)

    return cv2.addWeighted(at(time), 0.5, at(time + 0.008), 0.5, 0)


def behind_a_hand(picture, time):
    hand = (round(500 * time - 300), 260), (70, 160), 15, 0, 360, (120, 150, 200), cv2.FILLED
    return cv2.ellipse(held(picture), *hand)


MOTIONS = {
    "sways in a hand": in_a_hand,
    "slides in from the right": lambda card, t: held(card, max(600 - 300 * t, 0)),
    "slides down from above": lambda card, t: held(card, 0, min(180 * t - 400, 0)),
    "is panned across": lambda card, t: held(held(card), 550 - 300 * t),
    "comes nearer": lambda card, t: held(card, zoom=0.15 * 2**t) if t else ROOM,
    "is passed over by a hand": behind_a_hand,
    "has its light dimmed": lambda card, t: held(card) // (1 if t < 1 else 3),
}


def filmed(scene, seconds, **sensor):
    """Frames of `scene(time)` from a fixed camera, rendered only if the reader looks at them."""
    height, width = scene(0.0).shape[:2]
    optics = Optics(SimSettings(width=width, height=height, **sensor), 0.0)
    for time in np.arange(round(seconds * RATE)) / RATE:
        yield Frame(lambda time=time: optics.sense(scene(time)), float(time))


def write_video(path, images, codec="MJPG"):
    images = list(images)
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*codec), RATE, images[0].shape[1::-1]
    )
    for image in images:
        writer.write(image)
    writer.release()
    return path


def watch(frames, reader=None):
    reader = reader or fresh_reader(fixed_camera=True)
    return [event for frame in frames for event in reader.step(frame)]
