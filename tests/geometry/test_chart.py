import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.geometry.chart import Chart, Sheet, smooth_grid

places = st.tuples(st.integers(-300, 300), st.integers(-300, 300))
SQUARE = np.array([(-3, -3), (3, -3), (3, 3), (-3, 3)])


@given(st.tuples(st.floats(-2400, 2400), st.floats(-2000, 2000)))
def test_a_points_ray_leads_back_to_it(point):
    chart = Chart(500.0)
    assert chart.points(chart.rays(point)) == pytest.approx(point, abs=1e-6)


@given(st.lists(places, min_size=1, max_size=5), st.sampled_from([1, 2, 3]))
def test_a_sheet_keeps_its_marks_in_place_as_it_grows_and_is_refined(marks, scale):
    sheet = Sheet(np.uint8)
    for mark in marks:
        sheet.paint(SQUARE + mark, 7)
    sheet.refine(scale)
    assert (sheet.at(np.array(marks)) == 7).all()
    assert sheet.at(np.array([(900, 900)])) == 0


def test_a_smooth_grid_is_exact_for_an_affine_mapping():
    across, down = smooth_grid(37, 21, lambda at: 2 * at + (5, -3))
    assert across == pytest.approx(np.tile(2 * np.arange(37) + 5, (21, 1)), abs=1e-3)
    assert down[:, 0] == pytest.approx(2 * np.arange(21) - 3, abs=1e-3)
