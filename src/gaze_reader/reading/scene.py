"""One scene: what has been seen of it, what has been read, and how far the head can turn in it."""

from collections import deque

import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.reading.agenda import Agenda
from gaze_reader.reading.ledger import Ledger, Passage
from gaze_reader.reading.mosaic import Mosaic
from gaze_reader.reading.transcript import Transcript
from gaze_reader.reading.view import View
from gaze_reader.reading.word_steps import ReadWord

MOST_FIXATIONS_KEPT = 5000
# Past these the chart no longer suits the view, and is begun again around it.
MOST_ZOOM, MOST_VIEWS = 2.2, 80


class Scene:
    def __init__(
        self, first: View, camera_roll: float, stale: list[Passage], transcript: Transcript
    ) -> None:
        self.mosaic = Mosaic(first, camera_roll)
        self.ledger = Ledger(stale)
        self.agenda = Agenda(self.mosaic, self.ledger)
        self.transcript = transcript
        # Words that are recognised, but that a human pace has not reached.
        self.untold: list[ReadWord] = []
        self.scanpath: deque[Points] = deque(maxlen=MOST_FIXATIONS_KEPT)
        self.reach = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])
        # Where the head rests once the scene has been read.
        self.home: Points | None = None
        self._area = first.area

    def within_reach(self, point: Points) -> Points:
        return np.clip(point, *self.reach)

    def limit_reach(self, axis: Points, target: Points) -> None:
        """The head turns no further from `axis` towards `target`."""
        way = target - axis
        for dimension in np.flatnonzero(np.abs(way) > 0.5 * np.abs(way).max()):
            self.reach[int(way[dimension] > 0), dimension] = axis[dimension]

    def suits(self, view: View, turned: bool) -> bool:
        """Whether the chart can hold `view`. Turning changes its area there; nearing must not."""
        border = view.border()
        if turned:
            self._area = view.area
        corner = self.mosaic.depth.origin
        extent = np.ptp(
            np.vstack([border, corner, corner + self.mosaic.depth.pixels.shape[::-1]]), 0
        )
        zoom = view.area / self._area
        return 1 / MOST_ZOOM < zoom < MOST_ZOOM and extent.prod() < MOST_VIEWS * view.grey.size

    def words(self) -> list[ReadWord]:
        read = [word for passage in self.ledger.passages for word in passage.words]
        return [word for word in read if word not in self.untold] + self.transcript.open_line

    def middle(self) -> Points:
        points = np.vstack([line.spine for line in self.mosaic.lines])
        return (points.min(axis=0) + points.max(axis=0)) / 2
