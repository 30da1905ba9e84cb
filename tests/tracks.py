"""Views and tracks made from bare geometry, with no detector and no recogniser."""

import numpy as np

from gaze_reader.belief.line import Reading
from gaze_reader.belief.steps import ReadWord
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.lines import TextLine
from gaze_reader.tracking.track import Told, Track
from gaze_reader.tracking.view import View

CAMERA = Camera.from_field_of_view(640, 480)
BLANK = np.full((480, 640), 235, np.uint8)


def view_at(now=0.0, motion="still", camera=CAMERA):
    return View(Frame(BLANK, now), camera, True, now, motion)


def line_at(left, right, y, height=24):
    return TextLine(np.array([(left, y), (right, y)], float), np.full(2, float(height)))


def track_at(left, right, y, height=24, view=None):
    return Track(line_at(left, right, y, height), view or view_at())


def reading(text, place=(0.0, 1.0), confidence=0.99, weight=1.0, **more):
    word = ReadWord(text, confidence, (0, 12 * len(text)), np.zeros((4, 2)), **more)
    return Reading(word, place, weight)


def believe(track, text, confidence=0.99):
    """Let a track take one reading of `text`, spread evenly along it."""
    texts = text.split()
    edges = np.linspace(*track.extent, len(texts) + 1).tolist()
    readings = [reading(each, (edges[i], edges[i + 1]), confidence) for i, each in enumerate(texts)]
    track.belief.add(track.extent, readings, 1.0)
    return track


def tell(track):
    words = track.belief.legible
    track.tell([Told(word.text, word.confidence, word.place) for word in words], False)
    return track
