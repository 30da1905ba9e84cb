"""Text on its way into a moving picture is waited for, so that it is read whole and in order."""

import math

import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.geometry.lines import SURE_SCORE
from gaze_reader.reading.agenda import Turn
from gaze_reader.reading.cuts import WORDY
from gaze_reader.reading.feed import SLIDE_SECONDS, Feed
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.view import View

# The wait ends once the text has not grown for this long.
ARRIVAL_SECONDS = 0.7
GROWTH = 1.03
# Ahead of a driving robot, text never stops growing. A head can go and get it instead.
LONGEST_WAIT, LONGEST_WAIT_WITH_A_HEAD = 10.0, 3.0
# Working pixels from one look to the next.
LEAST_DRIFT = 4.0


class Arrival:
    """While `waiting`, there is unread text that a later look should show better."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self.waiting = self._nearing = False
        self._drift: Points = np.zeros(2)
        self._scene: Scene | None = None
        self._extent = self._grew_at = self._began = 0.0

    def note_step(self, before: View, view: View) -> None:
        """Take note of the movement between two looks, both placed on one chart."""
        self._drift, self._nearing = view.axis - before.axis, view.enlarges(before)

    def is_under_way(self, scene: Scene, view: View, can_turn: bool) -> bool:
        feed = self._feed
        if not self.waiting:
            self._began = feed.now
        extent = sum(
            math.dist(*view.locate(line.spine[[0, -1]]))
            for line in scene.mosaic.lines
            if line.score >= SURE_SCORE or line.length > WORDY * line.height
        )
        grew = extent > GROWTH * self._extent
        renewed = scene is not self._scene
        if grew or self._nearing or (renewed and not self.waiting):
            self._grew_at = feed.now
        if grew or renewed or not self.waiting:
            self._extent = extent
        self._scene, self._nearing = scene, False
        steady = not view.moving or feed.ended or feed.interval > SLIDE_SECONDS
        overdue = feed.now - self._began > (LONGEST_WAIT_WITH_A_HEAD if can_turn else LONGEST_WAIT)
        return not (steady or overdue) and feed.now - self._grew_at < ARRIVAL_SECONDS

    def leaves_behind(self, view: View, turn: Turn) -> bool:
        way, speed = turn.wanted - view.axis, np.hypot(*self._drift)
        return bool(speed > LEAST_DRIFT and way @ self._drift < -0.5 * speed * np.hypot(*way))
