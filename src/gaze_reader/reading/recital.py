"""Holds reports back, to give them as a person's gaze would reach them."""

import math
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gaze_reader.intervals import Interval
from gaze_reader.reading.events import Event, Line, Word
from gaze_reader.reading.gaze import ASSUMED_SPEED, Gaze
from gaze_reader.reading.reporter import Reporter
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import View

if TYPE_CHECKING:
    from gaze_reader.reading.pace import HumanPace


class _Dwell(NamedTuple):
    track: Track
    place: float
    seconds: float


class Recital:
    def __init__(
        self,
        pace: "HumanPace",
        reporter: Reporter,
        gaze: Gaze,
        scanpath: deque[tuple[Track, float]],
    ) -> None:
        self._pace, self._reporter, self._gaze, self._scanpath = pace, reporter, gaze, scanpath
        self._line: list[tuple[Word, Track, Interval]] = []
        self.queue: deque[Event | _Dwell] = deque()
        self._until = -math.inf

    def hold(self, event: Event) -> None:
        if isinstance(event, Word):
            self._line.append(self._reporter.scene[-1])
            return
        if isinstance(event, Line):
            self._plan(event)
        self.queue.append(event)

    def _plan(self, line: Line) -> None:
        if line.index == 0:
            self._pace.reset()
        words, self._line, given = self._line, [], 0
        for fixation in self._pace.fixations([word.text for word, _, _ in words]):
            _, track, (start, end) = words[fixation.word]
            self.queue.append(
                _Dwell(track, start + fixation.along * (end - start), fixation.seconds)
            )
            self.queue.extend(word for word, _, _ in words[given : fixation.word + 1])
            given = max(given, fixation.word + 1)
        self.queue.extend(word for word, _, _ in words[given:])

    def due(self, view: View, now: float) -> Iterator[Event]:
        """The events up to the next dwell that cannot begin yet."""
        while self.queue and not (isinstance(self.queue[0], _Dwell) and now < self._until):
            step = self.queue.popleft()
            if not isinstance(step, _Dwell):
                yield step
            elif now < math.inf:
                goal = self._gaze.goal
                self._scanpath.append((step.track, step.place))
                yield self._gaze.fixate(view, step.track.rays(np.r_[step.place])[0])
                self._until = now + max(
                    step.seconds, math.dist(goal, self._gaze.goal) / ASSUMED_SPEED
                )
