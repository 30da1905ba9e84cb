"""Where a joint may be and how fast it may be going, from the commands that it was given.

Joint states cannot say: they come late and seldom, and a second publisher may mix others in. So
a report never narrows the bounds to itself. It only shows how much of its path the joint has left
behind, or that the commands do not explain where it is.
"""

import math
from collections import deque
from collections.abc import Iterable
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np

from gaze_reader.head.cubic import Cubic
from gaze_reader.head.servo import follow

# Seconds that a command may take to reach the controller, and by which a joint may trail its
# setpoint without a report having shown it.
DELIVERY, _TRAIL = 0.03, 0.12
_SAMPLE_PERIOD = 0.01
# Time constants of servos, and how many of them it takes for a servo to forget its past.
_LAGS, _FORGOTTEN_AFTER = (0.0, 0.015, 0.04, 0.1, 0.3), 6
_ON_THE_PATH = 0.0002


class Bounds(NamedTuple):
    low: float
    high: float
    least_velocity: float = 0.0
    most_velocity: float = 0.0

    def distance(self, position: float) -> float:
        return max(self.low - position, position - self.high, 0.0)

    def clip(self, position: float, velocity: float) -> tuple[float, float]:
        return (
            min(max(position, self.low), self.high),
            min(max(velocity, self.least_velocity), self.most_velocity),
        )

    @property
    def corners(self) -> set[tuple[float, float]]:
        """A cubic is linear in its start and velocity, so these pairs bound all the others."""
        return {(position, velocity) for position in self[:2] for velocity in self[2:]}


def hull(bounds: Iterable[Bounds]) -> Bounds:
    lows, highs, leasts, mosts = zip(*bounds, strict=True)
    return Bounds(min(lows), max(highs), min(leasts), max(mosts))


def _trailing(cubic: Cubic, lag: float, elapsed: float) -> tuple[float, float]:
    """The position and velocity of a servo that has followed `cubic` for `elapsed` seconds."""
    start = max(0.0, elapsed - _FORGOTTEN_AFTER * lag)
    state, steps = cubic.at(start), math.ceil((elapsed - start) / _SAMPLE_PERIOD)
    for begin, end in pairwise(np.linspace(start, elapsed, steps + 1).tolist()):
        state = follow(state[0], cubic.at(begin)[0], cubic.at(end)[0], math.inf, lag, end - begin)
    return state


class Envelope:
    """Starts with a joint at rest within `place`. Reports may be `lateness` seconds old."""

    def __init__(self, now: float, place: Bounds, lateness: float) -> None:
        self.ends = -math.inf
        self._lateness = lateness
        self._began = self._sampled = now
        self._cubics = [Cubic(at, 0.0, at, 0.0) for at in (sum(place[:2]) / 2, *place[:2])]
        # Each sample holds until its time. `_passed` has the time when it was left behind.
        self._samples = deque([(now, place)])
        self._passed: deque[tuple[float, Bounds]] = deque()

    def setpoint(self, now: float) -> float:
        """Where a joint that keeps up with its commands is."""
        return self._cubics[0].at(now - self._began)[0]

    def commanded(self, time: float) -> Bounds:
        """The setpoint at `time`, however well the joint had kept up before the last command."""
        states = (cubic.at(time - self._began) for cubic in self._cubics)
        return hull(Bounds(at, at, velocity, velocity) for at, velocity in states)

    def possible(self, now: float) -> Bounds:
        """What a command that is sent now may find."""
        ahead = (self.commanded(now + DELIVERY * share) for share in (0, 0.5, 1))
        return hull([*(bounds for _, bounds in self._samples), *ahead])

    def reportable(self) -> Bounds:
        """What a truthful report may show. Some drivers go to the goal ahead of time."""
        path = (bounds for _, bounds in (*self._passed, *self._samples))
        return hull([*path, self.commanded(math.inf)])

    def jump(self, now: float, position: float) -> None:
        self._follow(now, [Cubic(position, 0.0, position, 0.0)])

    def glide(
        self, now: float, start: Bounds, reported: float, goal: float, seconds: float
    ) -> None:
        """The setpoint now follows a cubic from the joint's state, which is within `start`.

        Following each corner of `start` would widen the bounds at every new goal, and slow the
        head more and more. So this follows servos from quick to sluggish, and the reported one.
        """
        elapsed = now - self._began
        states = [
            start.clip(*_trailing(cubic, lag, elapsed))
            for lag, cubic in zip(_LAGS, cycle(self._cubics))
        ]
        states += [(reported, 0.0), *(start.corners if now >= self.ends else ())]
        self._follow(now, [Cubic(*state, goal, seconds) for state in states])

    def _follow(self, now: float, cubics: list[Cubic]) -> None:
        self.advance(now + DELIVERY if now < self.ends else now)
        self._cubics, self._began, self.ends = cubics, now, now + cubics[0].seconds
        self._sampled = now
        self._add(now)

    def advance(self, now: float) -> None:
        while self._sampled + _SAMPLE_PERIOD < min(now, self.ends + _SAMPLE_PERIOD):
            self._add(self._sampled + _SAMPLE_PERIOD)
        self._add(now)
        while self._passed and self._passed[0][0] < now - self._lateness:
            self._passed.popleft()

    def confirm(self, now: float, position: float) -> None:
        """The joint was reported at `position`, so it has left the path up to there behind."""
        whole = hull(bounds for _, bounds in self._samples)
        position, low, high = min(max(position, whole.low), whole.high), math.inf, -math.inf
        behind = len(self._samples)
        for time, bounds in reversed(self._samples):
            if time < now - _TRAIL and low - _ON_THE_PATH <= position <= high + _ON_THE_PATH:
                break
            low, high, behind = min(low, bounds.low), max(high, bounds.high), behind - 1
        if behind:
            self._passed.append((now, hull([self._samples.popleft()[1] for _ in range(behind)])))

    def rest(self, now: float, place: Bounds | None = None) -> None:
        """The joint stands at its setpoint, or at `place` if something holds it there."""
        setpoint = self.commanded(now)
        self._samples = deque([(now, hull([setpoint, place or setpoint]))])

    def _add(self, time: float) -> None:
        bounds = self.commanded(time)
        if self._samples[-1][1] == bounds:
            self._samples.pop()
        self._samples.append((time, bounds))
        self._sampled = time
