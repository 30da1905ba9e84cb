"""How the planner chooses between glances, waits and turns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.planning.looks import Look


class Away(Look):
    leaves_the_view = True


PLANNER = BayesPlanner(least_rate=1.0)


def looks(kind, least_rate, most_rate):
    rates, seconds = st.floats(least_rate, most_rate), st.floats(0.05, 3)
    return st.builds(lambda rate, seconds: kind(rate * seconds, seconds), rates, seconds)


here, away = looks(Look, 1.1, 50), looks(Away, 1.1, 500)
worthless = looks(Look, 0, 0.9) | looks(Away, 0, 0.9)


def test_a_look_is_worth_its_bits_a_second_and_not_its_bits():
    assert PLANNER.is_worth(Look(0.2, 0.1))
    assert not PLANNER.is_worth(Look(5.0, 10.0))


@given(st.lists(worthless))
def test_nothing_is_chosen_when_nothing_is_worth_its_time(offered):
    assert PLANNER.choose(offered) is None


@given(st.lists(away | worthless), here, st.lists(here | away | worthless))
def test_this_view_is_read_in_order_before_any_turn(before, first, after):
    assert PLANNER.choose([*before, first, *after]) is first


@given(st.lists(away, min_size=1), st.lists(worthless))
def test_of_turns_the_one_with_most_bits_a_second_is_chosen(turns, others):
    assert PLANNER.choose([*others, *turns]) is max(turns, key=lambda t: t.bits / t.seconds)


def test_looks_after_the_chosen_one_are_not_worked_out():
    def offered():
        yield Look(1.0, 0.1)
        pytest.fail("a later look was asked for")

    assert PLANNER.choose(offered()).bits == 1.0
