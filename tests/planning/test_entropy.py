from collections import defaultdict
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import VERBS, lexicons

from gaze_reader import EntropyPlanner, Lexicon, OptimalPlanner, evaluate, read_symbols
from gaze_reader.planning.symbolic_bayes import SymbolicBayesPlanner


def expected_entropy(lexicon, cell):
    """The paper's EH, as it is printed."""
    outcomes = defaultdict(list)
    for word, belief in zip(lexicon.words, lexicon.counts / lexicon.counts.sum(), strict=True):
        outcomes[word[cell : cell + 1]].append(belief)
    return -sum(b * log2(b / sum(beliefs)) for beliefs in outcomes.values() for b in beliefs)


def total_cost(planner):
    readings = [read_symbols(planner, word) for word in planner.lexicon.words]
    assert all(reading.correct for reading in readings)
    costs = [len(r.gazes) + planner.saccade_cost * sum(r.saccades) for r in readings]
    return planner.lexicon.counts @ costs


@given(lexicons.filter(lambda lexicon: len(lexicon) > 1))
def test_the_first_gaze_leaves_the_least_expected_entropy(lexicon):
    cell = EntropyPlanner(lexicon).plan({})
    least = min(expected_entropy(lexicon, other) for other in range(7))
    assert expected_entropy(lexicon, cell) == pytest.approx(least, abs=1e-9)


@given(lexicons, st.sampled_from([0, 0.5]))
def test_the_optimal_plan_never_costs_more_than_the_myopic_one(lexicon, cost):
    optimal, myopic = (
        total_cost(kind(lexicon, wary=False, saccade_cost=cost))
        for kind in (OptimalPlanner, EntropyPlanner)
    )
    assert optimal <= myopic + 1e-9


def test_on_the_verbs_foresight_and_known_length_both_save_gazes():
    myopic, optimal, bayes = (
        evaluate(kind(VERBS, wary=False), VERBS.words)
        for kind in (EntropyPlanner, OptimalPlanner, SymbolicBayesPlanner)
    )
    assert myopic.accuracy == optimal.accuracy == bayes.accuracy == 1
    assert bayes.gazes_per_word < optimal.gazes_per_word < myopic.gazes_per_word <= 2.7


def test_a_saccade_cost_prefers_a_near_cell_to_a_more_telling_far_one():
    lexicon = Lexicon.from_words(["axxxxxa", "axxxxxb", "bxxxxxc", "bxxxxxd"])
    assert EntropyPlanner(lexicon).plan({}) == 6
    assert EntropyPlanner(lexicon, saccade_cost=1).plan({}) == 0
