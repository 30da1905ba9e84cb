"""The reader, head and simulator nodes together, on a poster twice as wide as the view."""

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.ros.diagnostics import ERROR, WARN
from gaze_reader.ros.head_node import HeadNode
from gaze_reader.ros.reader_node import ReaderNode
from ros_faults import FaultySim
from ros_robot import CARD, POSTER, SMALL_CARD, WIDE_POSTER, Robot, share_in_order
from std_srvs.srv import Trigger


def start(robot, *faults, profile=None, real=None):
    """`real` is what only the simulator knows."""
    profile = profile or {}
    sim = robot.start(FaultySim, *faults, parameters=WIDE_POSTER | profile | (real or {}))
    head = robot.start(HeadNode, parameters=profile)
    return sim, head, robot.start(ReaderNode, parameters=profile)


# benchmarks/ros_robustness.py tries each form and each fault alone.
@pytest.mark.parametrize(
    ("profile", "faults", "real"),
    [
        ({"config": "tiago"}, ["yuv422_yuy2", "padded_rows", "past_stamps", "crowded_joints"], {}),
        ({"config": "reachy2"}, ["compressed", "future_stamps"], {"sim.distortion": -0.15}),
        ({"config": "flir_ptu"}, ["nv21", "best_effort", "zero_info", "shuffled_stamps"], {}),
        ({"head.command": "look_at"}, ["no_joints"], {}),
        ({"field_of_view": 2.1}, ["no_info"], {}),
    ],
    ids=["trajectory", "positions", "joint_state", "look_at", "wrong_field_of_view"],
)
def test_the_poster_is_read_under_each_command_form_through_faulty_cameras(
    robot, profile, faults, real
):
    start(robot, *faults, profile=profile, real=real)
    assert share_in_order(robot.until_read(POSTER), POSTER) >= 0.95


def test_reading_goes_on_after_the_camera_and_then_the_head_node_restart(robot):
    sim, head, _ = start(robot)
    robot.until(lambda: robot.words)
    sim.faults = {"unplugged"}
    robot.until_reported("gaze_reader: camera", "no images")
    robot.end(head)
    sim.faults = {"best_effort"}
    robot.start(HeadNode)
    assert share_in_order(robot.until_read(POSTER), POSTER) >= 0.95


def test_a_wrong_sign_stops_the_head_and_says_so(robot):
    sim, _, _ = start(robot, real={"head.pan_sign": -1})
    assert robot.until_reported("gaze_reader: reader", "head.pan_sign").level == ERROR
    robot.until_reported("gaze_head: head", "held")
    sent = len(sim.commands)
    assert sent <= 12 and abs(sim.simulated.pose.pan) < 1.2
    answer = robot.call(Trigger, "gaze_reader/read")
    assert not answer.success and "head.pan_sign" in answer.message
    assert len(sim.commands) == sent


@pytest.mark.parametrize(
    ("profile", "faults", "cause"),
    [
        ({"head.command": "none"}, [], "out of the fixed camera's view"),
        ({"patience": 0.5}, ["stuck"], "the head does not follow"),
        ({"patience": 0.5, "head.pan_min": -0.15, "head.pan_max": 0.15}, [], "the head's reach"),
    ],
    ids=["fixed", "stuck", "short_reach"],
)
def test_text_that_is_left_unread_is_no_success_and_a_warning(robot, profile, faults, cause):
    start(robot, *faults, profile=profile)
    answer = robot.call(Trigger, "gaze_reader/read")
    why, _, text = answer.message.partition("\n")
    assert not answer.success and cause in why
    assert len(text.split()) > 5 and set(text.split()) < set(POSTER.split())
    status = robot.until_reported("gaze_reader: reader", cause)
    assert status.level == WARN
    assert int({v.key: v.value for v in status.values}["unreadable blocks"]) > 0


def test_two_robots_in_their_own_namespaces_do_not_mix(robot):
    with Robot() as other:
        start(robot)
        other_sim, other_head, _ = start(other, real=SMALL_CARD | {"sim.span": 0.7})
        assert share_in_order(robot.until_read(POSTER), POSTER) >= 0.95
        assert other.until_read(CARD) == CARD.split()
        # The reader rests as soon as it has sent the head back, which is before the head is there.
        other.until(lambda: not other_head.controller.moving and other.state == "resting")
        assert abs(other_sim.simulated.pose.pan) < 0.2
