"""Simulated readers: the bayes planner picks each target, and a human eye lands near it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.human.belief import LineEvidence
from gaze_reader.human.durations import durations_ms
from gaze_reader.human.eye import Eye
from gaze_reader.human.noise import GOLDEN, SILVER, WordNoise, spread_within
from gaze_reader.human.page import PageLine, lay_out
from gaze_reader.human.paths import LinePaths
from gaze_reader.language.surprisal import Neighborhood, NeighborhoodModel
from gaze_reader.planning.bayes import BayesPlanner

MOST_READERS = 10_000
NEIGHBORS = 50
"""The size of neighborhood that the eye's parameters were fitted with."""

# Rivals are chosen for the blur of the periphery, where they matter.
_PERIPHERAL_Q = 0.5


@dataclass(frozen=True)
class WordGaze:
    """Means over readers. Durations are over those who fixated the token on the first pass."""

    text: str
    skip_rate: float
    first_fixation_ms: float | None
    gaze_ms: float | None


@dataclass(frozen=True, eq=False)
class LineScan:
    """One line as every reader read it. `ms` is shaped like `paths.x`."""

    paths: LinePaths
    ms: Floats

    def words(self) -> Iterator[WordGaze]:
        paths = self.paths
        totals = zip(
            paths.line.tokens,
            paths.totals(paths.first).tolist(),
            paths.totals(paths.first, self.ms).tolist(),
            paths.totals(paths.first_pass, self.ms).tolist(),
            strict=True,
        )
        for token, readers, first, gaze in totals:
            means = (
                (round(first / readers, 1), round(gaze / readers, 1)) if readers else (None,) * 2
            )
            yield WordGaze(token.text, round(1 - readers / len(paths.x), 4), *means)


class HumanReaders:
    """`count` people who read the same lines. The same seed gives the same scanpaths."""

    def __init__(
        self, model: NeighborhoodModel, count: int = 40, seed: int = 0, eye: Eye | None = None
    ) -> None:
        if not 1 <= count <= MOST_READERS:
            raise GazeReaderError(f"readers is {count}; it must be from 1 to {MOST_READERS:,}")
        if seed < 0:
            raise GazeReaderError(f"the seed is {seed}; it must be 0 or more")
        self._model, self._eye = model, eye or Eye()
        self._planner = BayesPlanner(least_rate=self._eye.least_rate)
        self._rng = np.random.default_rng(seed)
        self._haste = spread_within(np.zeros(count, dtype=int), self._rng)

    def read(self, text: str, width: int | None = None) -> Iterator[LineScan]:
        return map(self.read_line, lay_out(text, width))

    def read_line(self, line: PageLine) -> LineScan:
        neighborhoods = self.neighborhoods(line)
        paths = self.scan(line, neighborhoods)
        return LineScan(paths, durations_ms(paths, neighborhoods, self._rng))

    def neighborhoods(self, line: PageLine) -> list[Neighborhood]:
        return [self._model.neighborhood(t.word, t.history, _PERIPHERAL_Q) for t in line.tokens]

    def scan(self, line: PageLine, neighborhoods: Sequence[Neighborhood]) -> LinePaths:
        """Each reader stays on the line until the planner wants no further look."""
        eye, rng, count = self._eye, self._rng, len(self._haste)
        evidence = LineEvidence(line, neighborhoods, eye, self._haste)
        sight, landing = (WordNoise(len(line.tokens), stride, rng) for stride in (SILVER, GOLDEN))
        x = eye.enter_line(line, spread_within(np.zeros(count, dtype=int), rng))
        paths, looks = np.full((count, line.cells), np.nan), np.zeros(count, dtype=int)
        reading = np.ones(count, dtype=bool)
        while reading.any():
            x = x.clip(0.25, line.cells - 0.25)
            tokens = line.token_at(x)
            # The hindmost go first, so that the readers of a word draw their noise together.
            readers = np.flatnonzero(reading & (tokens <= tokens[reading].min() + 1))
            here = paths[readers, looks[readers]] = x[readers]
            looks[readers] += 1
            beliefs = evidence.look(readers, here, sight.draw(tokens[readers], here))
            plans = map(self._planner.plan, beliefs)
            targets = np.array([plan + 0.5 if isinstance(plan, int) else np.nan for plan in plans])
            staying = reading[readers] = ~np.isnan(targets) & (looks[readers] < line.cells)
            readers, here, targets = readers[staying], here[staying], targets[staying]
            error = landing.draw(line.token_at(targets), targets + here / line.cells)
            x[readers] = eye.land(here, targets, error)
        return LinePaths(line, paths[:, : looks.max()].copy())
