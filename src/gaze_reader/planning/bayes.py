"""The noisy ideal observer: look where expected information per second is highest."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from gaze_reader.planning.looks import Look
from gaze_reader.planning.planner import Guess, NoisyBelief

L = TypeVar("L", bound=Look)


@dataclass(frozen=True)
class BayesPlanner:
    """Fixates argmax_i (sum_j acuity_ij * doubt_j) / seconds_i.

    It stops when the best word reaches `confidence`, or when no look promises `least_rate` bits
    a second.
    """

    confidence: float = 0.98
    least_rate: float = 0.1

    def choose(self, looks: Iterable[L]) -> L | None:
        """The next of `looks`, which come in reading order; None if none is worth its time.

        What this view can show goes first, since any other look ends it.
        """
        best = None
        for look in filter(self.is_worth, looks):
            if not look.leaves_the_view:
                return look
            best = look if best is None or look.rate > best.rate else best
        return best

    def is_worth(self, look: Look) -> bool:
        return look.rate > self.least_rate

    def plan(self, belief: NoisyBelief) -> int | Guess:
        guess = belief.best()
        if guess.confidence >= self.confidence:
            return guess
        rates = belief.acuity() @ belief.doubt() / belief.seconds()
        cell = int(np.argmax(rates))
        return cell if rates[cell] > self.least_rate else guess
