import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.head.cubic import Cubic, shortest_seconds

speeds, distances = st.floats(-1.5, 1.5), st.floats(0.01, 2) | st.floats(-2, -0.01)


def sampled(cubic):
    return np.array([cubic.at(time) for time in np.linspace(0, cubic.seconds, 500)]).T


@given(distances, speeds)
def test_the_shortest_move_peaks_at_the_speed_limit(distance, velocity):
    cubic = Cubic(0.0, velocity, distance, shortest_seconds(distance, velocity, 1.5))
    positions, velocities = sampled(cubic)
    assert abs(velocities).max() == pytest.approx(1.5, abs=1e-3)
    assert np.gradient(positions, cubic.seconds / 499) == pytest.approx(velocities, abs=0.02)


@given(distances | st.just(0.0), speeds, st.floats(0.05, 4))
def test_a_move_stays_between_its_ends_and_its_turning_point(distance, velocity, seconds):
    cubic = Cubic(0.0, velocity, distance, seconds)
    positions, marks = sampled(cubic)[0], (0.0, distance, cubic.turning_point)
    assert (positions.min(), positions.max()) == pytest.approx((min(marks), max(marks)), abs=1e-4)
