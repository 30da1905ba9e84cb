import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import FORWARD, Mount, Pose, angle_between

signs = st.sampled_from([-1, 1])
mounts = st.builds(Mount, signs, signs, st.floats(-3, 3), st.floats(0, 0.3))
poses = st.builds(Pose, st.floats(-4, 4), st.floats(-0.7, 0.7))
rays = st.tuples(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5), st.just(1.0))


@given(mounts, poses, rays)
def test_aiming_puts_the_optical_axis_on_the_ray_by_the_short_way(mount, pose, ray):
    aimed = mount.aim(pose, ray)
    axis = mount.rotation(aimed) @ FORWARD
    assert angle_between(axis, mount.rotation(pose) @ ray) < 1e-9
    assert abs(aimed.pan - pose.pan) < math.pi


@given(mounts, poses)
def test_rotations_are_rigid(mount, pose):
    rotation = mount.rotation(pose)
    assert rotation @ rotation.T == pytest.approx(np.eye(3))
    assert np.linalg.det(rotation) == pytest.approx(1)


@given(mounts, poses, rays)
def test_the_goal_changes_only_for_a_target_outside_the_deadband(mount, pose, ray):
    excess = angle_between(ray, FORWARD) - mount.deadband
    if abs(excess) > 1e-9:
        assert mount.follow(pose, ray, pose) == (mount.aim(pose, ray) if excess > 0 else pose)


def test_positive_pan_is_left_and_positive_tilt_is_down():
    pan, tilt = Mount().aim(Pose(), (-0.2, 0.2, 1))
    assert pan > 0 and tilt > 0


def test_a_camera_rolled_clockwise_has_the_floor_on_its_right():
    assert Mount(camera_roll=math.pi / 2).aim(Pose(), (1, 0, 1)) == pytest.approx((0, math.pi / 4))


def test_a_sign_of_zero_is_refused():
    with pytest.raises(GazeReaderError, match="pan_sign is 0"):
        Mount(pan_sign=0)
