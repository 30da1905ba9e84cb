import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings


def heard(head, *poses):
    joints = Joints(head)
    for pose in poses:
        joints.update(0.0, 1, head.order, pose)
    return joints.pose(0.0)


def test_shuffled_joint_states_among_others_are_used_and_nan_ones_are_not():
    joints = Joints(HeadSettings())
    joints.update(
        0.0, 1, ["wheel", "head_tilt_joint", "arm", "head_pan_joint"], [9, 0.2, math.nan, 0.1]
    )
    joints.update(0.5, 2, ["head_pan_joint", "head_tilt_joint"], [math.nan, math.inf])
    joints.update(0.9, 3, ["wheel", "head_pan_joint"], [1.0])
    assert joints.pose(0.9) == (0.1, 0.2)
    assert joints.pose(1.1) is None


@given(st.floats(-3, 3), st.floats(-3, 3))
def test_angles_from_zero_to_two_pi_are_unwrapped(pan, tilt):
    assert heard(HeadSettings(), (pan % math.tau, tilt % math.tau)) == pytest.approx((pan, tilt))


def test_limits_that_lie_about_half_a_turn_keep_their_angles():
    head = HeadSettings(pan_min=2.0, pan_max=4.5)
    assert heard(head, (4.4, 0.0)) == (4.4, 0.0)
    assert heard(head, (4.4 - math.tau, 0.0)) == pytest.approx((4.4, 0.0))


def test_a_joint_that_turns_more_than_once_is_followed_through_the_wrap():
    path = [(pan % math.tau, 0.0) for pan in np.linspace(0.5, -4, 20)]
    assert heard(HeadSettings(pan_min=-6.0, pan_max=6.0), *path) == pytest.approx((-4, 0))


def test_degrees_are_not_taken_for_an_angle_within_the_limits():
    assert heard(HeadSettings(), (7.0, 0.0)) == (7.0, 0.0)
