import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_reader.sim.mobile_base import MobileBase, Route, Waypoint

STOPS = [Waypoint(0, 0), Waypoint(10, 0), Waypoint(10, 0, math.pi), Waypoint(0, 0, math.pi)]
ROUTE = Route(STOPS)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.floats(0.05, 3.0), st.floats(-1.0, 500.0))
def test_the_base_never_jumps_or_goes_faster_than_its_speed(speed, seconds):
    base = MobileBase(ROUTE, speed)
    x, y, heading = np.subtract(base.place(seconds + 0.1), base.place(seconds)) / 0.1
    assert math.hypot(x, y) <= speed + 1e-6 and abs(heading) <= 0.8 + 1e-6


def test_it_cruises_at_its_speed_arrives_and_drives_back():
    base = MobileBase(ROUTE, 0.5)
    assert base.place(11).x - base.place(10).x == pytest.approx(0.5)
    assert base.place(base.arrival) == pytest.approx(STOPS[1])
    back = base.place(base.arrival + 15)
    assert 3 < back.x < 7 and back.heading == pytest.approx(math.pi)


def test_it_sways_by_a_fraction_of_a_degree_and_only_while_it_moves():
    base = MobileBase(ROUTE, 0.5)
    upright = base.viewpoint(0).rotation
    assert upright[:, 2] == pytest.approx((1, 0, 0)) and upright[:, 1] == pytest.approx((0, 0, -1))
    turns = [cv2.Rodrigues(upright.T @ base.viewpoint(t).rotation)[0] for t in np.r_[2:20:0.03]]
    assert (np.std(turns, axis=0) > 0.002).all() and np.abs(turns).max() < 0.05
    parked = MobileBase(ROUTE, 0.0)
    assert (parked.viewpoint(7).rotation == upright).all() and parked.arrival == math.inf
