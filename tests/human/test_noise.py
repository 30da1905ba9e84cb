import numpy as np
import pytest

from gaze_reader.human.noise import GOLDEN, spread_along, spread_within


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: spread_within(np.zeros(20, dtype=int), rng),
        lambda rng: spread_along(np.arange(20), GOLDEN, rng),
    ],
)
def test_each_reader_is_standard_normal_while_their_mean_is_steady(draw):
    rng = np.random.default_rng(0)
    draws = np.array([draw(rng) for _ in range(1000)])
    assert draws.mean(axis=0) == pytest.approx(0, abs=0.12)
    assert draws.std(axis=0) == pytest.approx(1, abs=0.1)
    assert draws.mean(axis=1).std() < 0.5 / np.sqrt(20)
