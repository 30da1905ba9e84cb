import pytest
from hypothesis import given
from lexicons import VERBS, lexicons

from gaze_reader import Lexicon, PrefixPlanner, ceiling, evaluate, read_symbols


@given(lexicons)
def test_the_prefix_planner_equals_the_ceiling(lexicon):
    score = evaluate(PrefixPlanner(lexicon, wary=False), lexicon.words)
    assert (score.accuracy, score.prediction_rate) == (1, pytest.approx(ceiling(lexicon)))


def test_the_chosen_threshold_is_the_lowest_with_no_error():
    planner = PrefixPlanner(VERBS, wary=False)
    threshold = evaluate(planner, VERBS.words).threshold
    assert evaluate(planner, VERBS.words, threshold - 0.01).accuracy < 1


def test_a_low_threshold_skips_a_likely_letter_and_says_how_likely():
    planner = PrefixPlanner(Lexicon.from_counts([("abc", 9), ("abd", 1)]), 0.8, wary=False)
    reading = read_symbols(planner, "abd")
    assert (reading.gazes, reading.guess.text, reading.guess.confidence) == ((), "abc", 0.9)
    assert reading.guess.predicted == (0, 1, 2)
