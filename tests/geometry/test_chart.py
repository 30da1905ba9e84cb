import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.geometry.chart import Chart, smooth_grid


@given(st.tuples(st.floats(-2400, 2400), st.floats(-2000, 2000)))
def test_a_points_ray_leads_back_to_it(point):
    chart = Chart(500.0)
    assert chart.points(chart.rays(point)) == pytest.approx(point, abs=1e-6)


def test_a_smooth_grid_is_exact_for_an_affine_mapping():
    across, down = smooth_grid(37, 21, lambda at: 2 * at + (5, -3))
    assert across == pytest.approx(np.tile(2 * np.arange(37) + 5, (21, 1)), abs=1e-3)
    assert down[:, 0] == pytest.approx(2 * np.arange(21) - 3, abs=1e-3)
