"""Simpler ways to choose looks. Each replaces one of the planner's choices, and keeps the rest."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict

import numpy as np

from gaze_reader.belief.fovea import FRAMINGS, FoveatedWord
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.planning.looks import Look
from gaze_reader.planning.planner import Guess
from gaze_reader.reading.glances import Glance
from gaze_reader.reading.reader import PLANNER
from gaze_reader.reading.turns import Turn, Want
from gaze_reader.sim.head import SimulatedHead

# Radians within which a raster counts a stop as reached, and the turns that it may take for one.
ARRIVED, MOST_TURNS = 0.1, 4


class Rival(BayesPlanner):
    def __init__(self) -> None:
        super().__init__(**asdict(PLANNER))


class WordThreshold(Rival):
    """Looks at a whole word while its best reading is below `threshold`, up to `looks` times."""

    def __init__(self, threshold: float, looks: int = len(FRAMINGS)) -> None:
        super().__init__()
        self.threshold, self.looks = threshold, looks

    def plan(self, belief: FoveatedWord) -> int | Guess:
        guess = Guess(*belief.belief.candidates[0])
        if guess.confidence >= self.threshold or belief.fixations >= self.looks:
            return guess
        return len(belief.stretch.cells) // 2


class FixedCell(Rival):
    """Looks when the planner would, but always at the middle of the word."""

    def plan(self, belief: FoveatedWord) -> int | Guess:
        step = super().plan(belief)
        if isinstance(step, Guess) or belief.fixations >= len(FRAMINGS):
            return belief.best()
        return (len(belief.stretch.cells) - 1) // 2


class TrackThreshold(Rival):
    """Reads new print, and reads a line again while a word of it is below `threshold`.

    One that `retries` also reads a line again in which it has found no word.
    """

    def __init__(self, threshold: float, retries: bool) -> None:
        super().__init__()
        self.threshold, self.retries = threshold, retries

    def is_worth(self, look: Look) -> bool:
        if not isinstance(look, Glance):
            return super().is_worth(look)
        doubtful = [word.confidence < self.threshold for word in look.track.belief.words]
        return bool(look.track.unread) or (any(doubtful) if doubtful else self.retries)


class Raster(Rival):
    """Reads what each view offers, and then turns to the next stop of a grid, whatever it saw."""

    def __init__(self, head: SimulatedHead, reach: Pose, step: float) -> None:
        """The views cover `reach` radians to each side, and lie at most `step` of a view apart."""
        super().__init__()
        camera, settings = head.camera, head.settings
        field = 2 * np.arctan([camera.width / camera.fx / 2, camera.height / camera.fy / 2])
        limits = settings.pan_limit, settings.tilt_limit
        furthest = np.clip(ARRIVED - field / 2 + reach, 0, limits)
        pans, tilts = (
            np.linspace(-end, end, 1 + math.ceil(2 * end / apart)).tolist()
            for end, apart in zip(furthest, step * field, strict=True)
        )
        self.stops = deque(
            Pose(pan, tilt) for row, tilt in enumerate(tilts) for pan in pans[:: (-1) ** row]
        )
        self._head, self._turns = head, 0

    def choose(self, looks: Iterable[Look]) -> Look | None:
        if look := super().choose(look for look in looks if not look.leaves_the_view):
            return look
        while self.stops and (
            math.dist(self.stops[0], self._head.pose) < ARRIVED or self._turns == MOST_TURNS
        ):
            self.stops.popleft()
            self._turns = 0
        if not self.stops:
            return None
        self._turns += 1
        stop = self.stops[0]
        return Turn(1.0, 1.0, stop, [Want(stop, stop, 1.0, False)])
