import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.human.noise import GOLDEN, WordNoise, factors_within, spread_within


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: spread_within(np.zeros(20, dtype=int), rng),
        lambda rng: WordNoise(1, GOLDEN, rng).draw(np.zeros(20, dtype=int), np.arange(20)),
    ],
)
def test_each_reader_is_standard_normal_while_their_mean_is_steady(draw):
    rng = np.random.default_rng(0)
    draws = np.array([draw(rng) for _ in range(1000)])
    assert draws.mean(axis=0) == pytest.approx(0, abs=0.12)
    assert draws.std(axis=0) == pytest.approx(1, abs=0.1)
    assert draws.mean(axis=1).std() < 0.5 / np.sqrt(20)


def test_readers_who_reach_a_word_one_by_one_still_get_even_draws():
    noise = WordNoise(2, GOLDEN, np.random.default_rng(0))
    draws = np.array([noise.draw(np.arange(2), np.zeros(2)) for _ in range(55)])
    assert (draws > 0).mean(axis=0) == pytest.approx(0.5, abs=0.03)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_factors_vary_and_average_one_in_each_sizeable_group(members):
    groups = np.array(members)
    factors = factors_within(groups, 0.35, np.random.default_rng(0))
    assert (factors > 0).all() and (factors != 1).all()
    for group in np.flatnonzero(np.bincount(groups) >= 3):
        assert factors[groups == group].mean() == pytest.approx(1)
