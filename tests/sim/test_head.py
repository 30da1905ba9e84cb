import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.sim.head import open_head
from gaze_reader.sim.settings import SimSettings


def small_head(mount=None, **settings):
    head = open_head(SimSettings(text="x", width=160, height=120, **settings), mount)
    head.advance(0.0)
    return head


def spot(head):
    image = head.capture().image[..., 0]
    return np.argwhere(image > 200).mean(axis=0)[::-1]


def facing_a_spot(head):
    picture = np.zeros((120, 160), np.uint8)
    picture[38:43, 108:113] = 255
    head.show(picture)
    return head


@given(st.lists(st.tuples(st.floats(), st.floats(), st.floats(0.001, 1)), max_size=8))
def test_no_command_takes_a_joint_past_its_limit_or_speed(commands):
    head = small_head()
    for pan, tilt, seconds in commands:
        head.command(Pose(pan, tilt))
        head.advance(head.time + seconds)
        assert abs(head.pose.pan) <= 1.3 + 1e-9 and abs(head.pose.tilt) <= 0.75 + 1e-9
        assert max(map(abs, head.velocity)) <= 3 + 1e-6


@given(st.floats(-1, 1), st.integers(2, 30))
def test_the_servo_does_not_depend_on_the_step_size(goal, steps):
    coarse, fine = small_head(), small_head()
    for head, count in ((coarse, 1), (fine, steps)):
        head.command(Pose(goal, 0))
        for step in range(1, count + 1):
            head.advance(0.3 * step / count)
    assert fine.pose == pytest.approx(coarse.pose)


def test_a_goal_in_mid_move_starts_a_cubic_from_the_present_velocity():
    head = small_head(lag=0.001, tilt_limit=1.5)
    head.command(Pose(0, 0.75), 0.75)
    head.advance(0.375)
    start, velocity = head.pose.tilt, head.velocity.tilt
    assert (start, velocity) == pytest.approx((0.375, 1.5), abs=0.01)
    head.command(Pose(1.0, 0.7), 3.0)
    conditions = [[0, 0, 0, 1], [0, 0, 1, 0], [27, 9, 3, 1], [27, 6, 1, 0]]
    cubic = np.linalg.solve(conditions, [start, velocity, 0.7, 0])
    tilts = []
    for elapsed in np.linspace(0.1, 3, 30):
        head.advance(0.375 + elapsed)
        tilts.append(head.pose.tilt)
        assert tilts[-1] == pytest.approx(np.polyval(cubic, elapsed), abs=0.003)
    assert max(tilts) > 1.0


@pytest.mark.parametrize("distortion", [0.0, -0.2])
@pytest.mark.parametrize("mount", [Mount(), Mount(-1, -1, math.pi / 2)])
def test_aiming_at_a_spot_brings_it_to_the_middle(mount, distortion):
    head = facing_a_spot(small_head(mount, distortion=distortion))
    head.command(mount.aim(head.pose, head.camera.rays(spot(head))))
    for time in (1.0, 2.0):
        head.advance(time)
    assert spot(head) == pytest.approx((79.5, 59.5), abs=1)


def test_images_lag_behind_the_joints_by_the_delay():
    head = facing_a_spot(small_head(delay=0.5))
    start = spot(head)
    head.command(Pose(0.1, 0))
    head.advance(0.4)
    assert head.pose.pan > 0.09 and spot(head) == pytest.approx(start, abs=0.2)
    head.advance(0.9)
    assert spot(head)[0] > start[0] + 10


def test_noise_is_as_set_and_follows_the_seed():
    first, same, other = (small_head(noise=5.0, seed=s).capture().image for s in (1, 1, 2))
    assert np.array_equal(first, same)
    assert np.std(first - other.astype(float)) == pytest.approx(5 * 2**0.5, rel=0.1)
