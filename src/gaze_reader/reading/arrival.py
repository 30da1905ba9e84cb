"""Text on its way into a moving picture is waited for, so that it is read whole and in order."""

import math

import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.reading.agenda import Turn
from gaze_reader.reading.feed import SLIDE_SECONDS, Feed
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.view import View
from gaze_reader.vision.detection import SURE_SCORE
from gaze_reader.vision.lines import TextLine

# The wait ends once the text has not grown for this long.
ARRIVAL_SECONDS = 0.7
# Working pixels from one look to the next, and image pixels.
LEAST_DRIFT = 4.0
LEGIBLE_HEIGHT = 18


class Arrival:
    """While `waiting`, there is unread text that a later look should show better."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self.waiting = self._nearing = False
        self._drift: Points = np.zeros(2)
        self._scene: Scene | None = None
        self._extent, self._grew_at = 0.0, 0.0

    def note_step(self, before: View, view: View) -> None:
        """Take note of the movement between two looks, both placed on one chart."""
        self._drift = view.axis - before.axis
        self._nearing = view.enlarges(before)

    def is_under_way(self, scene: Scene, view: View) -> bool:
        feed = self._feed
        lines = [line for line in scene.mosaic.lines if line.score >= SURE_SCORE]
        extent = sum(line.length / line.height for line in lines)
        if extent > (self._extent + 1 if scene is self._scene else 0) or self._nearing:
            self._extent, self._grew_at = extent, feed.now
        elif not self.waiting:
            self._extent = extent
        self._scene = scene
        steady = not view.moving or feed.ended or feed.interval > SLIDE_SECONDS
        return not steady and feed.now - self._grew_at < ARRIVAL_SECONDS

    def will_enlarge(self, view: View, band: TextLine) -> bool:
        """Whether `band` is a run of words that is still too small to be sure of, and nearing."""
        height = math.dist(*view.locate(np.array([band.at(0, side) for side in (-0.5, 0.5)])))
        return self._nearing and height < LEGIBLE_HEIGHT and band.length > 2 * band.height

    def leaves_behind(self, view: View, turn: Turn) -> bool:
        way, speed = turn.wanted - view.axis, np.hypot(*self._drift)
        return bool(speed > LEAST_DRIFT and way @ self._drift < -0.5 * speed * np.hypot(*way))
