"""Simulated readers: the bayes planner picks each target, and a human eye lands near it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.human.belief import LineEvidence
from gaze_reader.human.durations import MILLISECONDS, durations_ms
from gaze_reader.human.eye import Eye
from gaze_reader.human.noise import GOLDEN, SILVER, spread_along, spread_within
from gaze_reader.human.page import DEFAULT_WIDTH, PageLine, lay_out
from gaze_reader.human.paths import LinePaths
from gaze_reader.language.surprisal import POSTER_Q, Neighborhood, NeighborhoodModel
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
        self,
        model: NeighborhoodModel,
        count: int = 40,
        seed: int = 0,
        eye: Eye | None = None,
        milliseconds: Mapping[str, float] = MILLISECONDS,
    ) -> None:
        if not 1 <= count <= MOST_READERS:
            raise GazeReaderError(f"readers is {count}; it must be from 1 to {MOST_READERS:,}")
        if seed < 0:
            raise GazeReaderError(f"the seed is {seed}; it must be 0 or more")
        self._model, self._eye, self._milliseconds = model, eye or Eye(), milliseconds
        self._planner = BayesPlanner(least_rate=self._eye.least_rate)
        self._rng = np.random.default_rng(seed)
        self._haste = spread_within(np.zeros(count, dtype=int), self._rng)

    def read(self, text: str, width: int = DEFAULT_WIDTH) -> Iterator[LineScan]:
        return map(self.read_line, lay_out(text, width))

    def read_line(self, line: PageLine) -> LineScan:
        neighborhoods = self.neighborhoods(line)
        paths = self.scan(line, neighborhoods)
        ms = durations_ms(paths, surprisals_of(neighborhoods), self._milliseconds, self._rng)
        return LineScan(paths, ms)

    def neighborhoods(self, line: PageLine) -> list[Neighborhood]:
        return [self._model.neighborhood(t.word, t.history, _PERIPHERAL_Q) for t in line.tokens]

    def scan(self, line: PageLine, neighborhoods: Sequence[Neighborhood]) -> LinePaths:
        """Each reader stays on the line until the planner wants no further look."""
        eye, rng = self._eye, self._rng
        evidence = LineEvidence(line, neighborhoods, eye, self._haste)
        readers = np.arange(len(self._haste))
        x = eye.enter_line(line.opens_paragraph, spread_within(0 * readers, rng))
        steps: list[Floats] = []
        while len(readers) and len(steps) < line.cells:
            x = np.clip(x, 0.25, line.cells - 0.25)
            steps.append(np.full(len(self._haste), np.nan))
            steps[-1][readers] = x
            beliefs = evidence.look(readers, x, spread_along(x, SILVER, rng))
            plans = [self._planner.plan(belief) for belief in beliefs]
            staying = np.array([isinstance(plan, int) for plan in plans])
            targets = np.array([plan for plan in plans if isinstance(plan, int)]) + 0.5
            readers, x = readers[staying], x[staying]
            x = eye.land(x, targets, spread_along(targets + x / line.cells, GOLDEN, rng))
        return LinePaths(line, np.column_stack(steps))


def surprisals_of(neighborhoods: Sequence[Neighborhood]) -> Floats:
    """ANS at the poster's q; a token with no letters has none."""
    return np.array([n.average_surprisal(POSTER_Q) if n.words[0] else 0.0 for n in neighborhoods])
