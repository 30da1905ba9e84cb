from types import SimpleNamespace

import numpy as np

from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.planning.planner import Guess


def plan(doubt, seconds=(1, 1, 1), confidence=0.5):
    belief = SimpleNamespace(
        best=lambda: Guess("cat", confidence),
        doubt=lambda: np.array(doubt),
        acuity=lambda: np.eye(3),
        seconds=lambda: np.array(seconds),
    )
    return BayesPlanner(0.9, 0.1).plan(belief)


def test_looks_at_the_most_doubt_unless_the_head_would_take_too_long():
    assert plan([0.5, 0, 1]) == 2
    assert plan([0.5, 0, 1], seconds=(1, 1, 3)) == 0


def test_stops_when_sure_or_when_no_look_would_pay():
    assert plan([1, 1, 1], confidence=0.95) == Guess("cat", 0.95)
    assert plan([0.05, 0, 0]) == Guess("cat", 0.5)
