"""The noisy ideal observer: look where expected information per second is highest."""

from dataclasses import dataclass

import numpy as np

from gaze_reader.planning.planner import Guess, NoisyBelief


@dataclass(frozen=True)
class BayesPlanner:
    """Fixates argmax_i (sum_j acuity_ij * doubt_j) / seconds_i.

    It stops when the best word reaches `confidence`, or when no look promises `least_rate` bits
    a second.
    """

    confidence: float = 0.98
    least_rate: float = 0.1

    def plan(self, belief: NoisyBelief) -> int | Guess:
        guess = belief.best()
        if guess.confidence >= self.confidence:
            return guess
        rates = belief.acuity() @ belief.doubt() / belief.seconds()
        cell = int(np.argmax(rates))
        return cell if rates[cell] > self.least_rate else guess
