"""What the head really does, behind a controller that keeps no limits of its own."""

import math

import pytest
from heads import Publisher, Rig, one_turn, zeros
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.head.watchdog import Fault

FORMS = ["trajectory", "positions", "joint_state", "look_at"]
rates = st.sampled_from([100, 10, 2])
truthful = st.builds(Publisher, rates, st.floats(0, 0.4), st.sampled_from([tuple, one_turn]))
false = st.builds(Publisher, rates, shows=st.just(zeros), starts=st.just(0.0) | st.floats(0, 4))
poses = st.tuples(st.floats(-1.3, 1.3), st.floats(-0.75, 0.75))
pauses = st.sampled_from([0.0, 0.02, 0.3, 0.6]) | st.floats(0, 1.2)
fixations = st.lists(st.tuples(st.floats(-3, 3), st.floats(-2, 2), pauses), min_size=2, max_size=8)
speeds = st.sampled_from([1.5, 0.5, 3.0])


def assert_within_limits(rig):
    assert rig.excess() < 0.002
    # A step of the setpoint may fall just inside the span over which the speed is taken.
    assert rig.speed() < (1.21 if rig.profile.command == "positions" else 1.001)


@pytest.mark.parametrize("form", FORMS)
@given(
    start=poses,
    publishers=st.tuples(truthful, st.none() | truthful | false),
    fixations=fixations,
    lag=st.floats(0.001, 0.2),
    delivery=st.floats(0, 0.03),
    top_speed=st.sampled_from([20.0, 20.0, 0.4]),
    pan_speed=speeds,
    tilt_speed=speeds,
)
def test_the_motion_keeps_its_limits_under_late_sparse_and_doubled_joint_states(
    form, start, publishers, fixations, **others
):
    rig = Rig(start, list(filter(None, publishers)), command=form, **others).run(0.6)
    for pause in (0.0, 1.0):
        rig.run(pause)
        for x, y, seconds in fixations:
            rig.look((x, y, 1.0))
            rig.run(seconds)
    if not publishers[1] or publishers[1].shows is not zeros:
        rig.go_to(0.3, -0.2)
        assert rig.seconds_to_reach((0.3, -0.2)) < 12 and rig.controller.fault is None
    assert_within_limits(rig.run(2.0))


@pytest.mark.parametrize("after", [0.2, 0.4, 0.5, 0.6, 0.7])
def test_a_long_move_that_interrupts_one_to_a_limit_does_not_swing_past_it(after):
    rig = Rig((-1.3, 0.0), [Publisher(10, 0.05)]).run(1.2)
    rig.go_to(-1.3, 0.75)
    rig.run(after).go_to(1.3, 0.75)
    assert rig.seconds_to_reach((1.3, 0.75)) < 3.5
    assert_within_limits(rig)


@pytest.mark.parametrize("gap", [0.0, 0.01, 0.05])
@pytest.mark.parametrize("form", FORMS)
def test_the_last_of_many_goals_is_reached_about_as_soon_as_a_lone_one(form, gap):
    lone, last = (Rig(command=form, lag=0.05).run(1.2) for _ in range(2))
    for pan in (0.15, 0.3, -0.2, 0.2, -0.1):
        last.go_to(pan, 0.0)
        last.run(gap)
    for rig in (lone, last):
        rig.go_to(0.45, 0.0)
    assert last.seconds_to_reach((0.45, 0.0)) - 0.1 < lone.seconds_to_reach((0.45, 0.0)) < 0.55


@pytest.mark.parametrize("form", FORMS)
def test_a_head_that_reports_zero_to_two_pi_turns_by_the_angle_that_it_should(form):
    rig = Rig((-0.05, -0.05), [Publisher(shows=one_turn)], command=form).run(1.2)
    rig.look((0.2, 0.0, 1.0))
    assert rig.run(1.0).head.pose == pytest.approx((-0.05 - math.atan(0.2), -0.05), abs=0.002)


@pytest.mark.parametrize("starts", [0.0, 1.3])
@pytest.mark.parametrize("form", FORMS)
def test_a_second_publisher_is_named_and_the_head_moves_again_when_it_has_gone(form, starts):
    publishers = [Publisher(10), Publisher(100, shows=zeros, starts=starts, ends=4.0)]
    rig = Rig((0.97, 0.0), publishers, command=form).run(1.2)
    rig.go_to(0.5, 0.0)
    assert rig.run(2.5).controller.fault is Fault.CONTRADICTED
    rig.run(1.5).go_to(-0.3, 0.0)
    assert rig.seconds_to_reach((-0.3, 0.0)) < 1.5 and rig.controller.fault is None
    assert_within_limits(rig)


@pytest.mark.parametrize("form", FORMS)
def test_a_second_publisher_that_agreed_at_first_is_not_taken_for_a_stuck_head(form):
    rig = Rig(publishers=[Publisher(), Publisher(shows=zeros)], command=form).run(1.2)
    rig.go_to(-0.5, 0.0)
    rig.run(0.8).go_to(0.5, 0.0)
    assert rig.run(4.0).controller.fault is Fault.CONTRADICTED
    assert rig.head.pose.pan == pytest.approx(0.5)


@pytest.mark.parametrize("form", ["trajectory", "positions"])
def test_a_head_whose_joint_states_are_frozen_is_brought_back_gently(form):
    rig = Rig(publishers=[Publisher(shows=zeros)], command=form).run(1.2)
    rig.go_to(1.0, 0.0)
    assert rig.run(5.0).controller.fault is Fault.STUCK
    assert max(rig.poses).pan > 0.99 and rig.head.pose.pan == pytest.approx(0, abs=0.01)
    assert_within_limits(rig)


@given(fixations, st.floats(0.001, 0.05), speeds)
def test_a_look_at_head_without_joint_states_keeps_its_limits(fixations, lag, speed):
    rig = Rig(publishers=[], command="look_at", lag=lag, pan_speed=speed).run(1.1)
    for x, y, seconds in fixations * 2:
        rig.look((x, y, 1.0))
        rig.run(seconds)
    assert_within_limits(rig.run(2.0))


def test_repeated_relative_goals_stop_at_the_limit_and_can_come_back():
    rig = Rig(publishers=[], command="look_at").run(1.1)
    for x, reached in ((-0.5, 1.3), (0.5, -1.3)):
        for _ in range(12):
            rig.look((x, 0.0, 1.0))
            rig.run(0.5)
        assert rig.head.pose.pan == pytest.approx(reached, abs=0.002)
