import math
import time

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.ros import topics
from gaze_reader.ros.diagnostics import ERROR, WARN
from gaze_reader.ros.head_node import HeadNode
from geometry_msgs.msg import Point, PointStamped
from ros_faults import FaultySim
from std_msgs.msg import Header, String

HEAD = "gaze_head: head"


def look(fixations, x, stamp=None):
    header = Header(stamp=stamp) if stamp else Header()
    fixations.publish(PointStamped(header=header, point=Point(x=x, z=1.0)))


def ready(robot, *faults, **parameters):
    sim = robot.start(FaultySim, *faults, parameters=parameters)
    robot.start(HeadNode, parameters=parameters)
    robot.until(lambda: HEAD in robot.health and robot.health[HEAD].message == "still")
    return sim, robot.publisher(PointStamped, topics.FIXATION)


def test_a_goal_is_one_unstamped_point_at_rest_and_is_not_sent_again(robot):
    sim, fixations = ready(robot, "crowded_joints")
    stamp = sim.get_clock().now().to_msg()
    for x in (math.nan, math.inf, -0.5, -0.5, -0.5):
        look(fixations, x, stamp)
    robot.until(lambda: sim.simulated.pose.pan > 0.45)
    (command,) = sim.commands
    (point,) = command.points
    assert (command.header.stamp.sec, command.header.stamp.nanosec) == (0, 0)
    assert command.joint_names == ["head_pan_joint", "head_tilt_joint"]
    assert list(point.positions) == pytest.approx([math.atan(0.5), 0])
    assert list(point.velocities) == [0, 0]


def test_a_stuck_head_and_stale_joint_states_each_stop_motion_and_are_reported(robot):
    sim, fixations = ready(robot, "stuck")
    look(fixations, 0.5)
    assert robot.until_reported(HEAD, "stuck").level == ERROR
    sim.faults = {"no_joints"}
    assert robot.until_reported(HEAD, "stale").level == ERROR
    look(fixations, -0.5)
    sim.faults = set()
    robot.until(lambda: robot.health[HEAD].message == "still")
    assert [list(c.points[0].positions) for c in sim.commands[1:]] == [[0, 0]]


@pytest.mark.parametrize("form", ["trajectory", "look_at"])
def test_wrong_way_outlasts_forget_pause_deactivation_and_stale_joint_states(robot, form):
    sim, fixations = ready(robot, **{"head.command": form})
    states = robot.listener.create_publisher(String, topics.STATE, topics.latched(1))
    states.publish(String(data="wrong way"))
    robot.until_reported(HEAD, "until the nodes restart")
    sim.faults = {"no_joints"}
    robot.until_reported(HEAD, "stale")
    sim.faults = set()
    for state in ("resting", "paused", "reading", "inactive", "reading"):
        states.publish(String(data=state))
        for _ in range(4):
            look(fixations, 0.5)
            time.sleep(0.1)
    assert robot.until_reported(HEAD, "until the nodes restart").level == ERROR
    assert not sim.commands


def test_a_second_publisher_of_joint_states_stops_the_head_until_it_goes(robot):
    sim, fixations = ready(robot, **{"head.command": "positions"})
    look(fixations, -1.0)
    robot.until(lambda: sim.simulated.pose.pan > 0.78)
    sim.faults = {"doubled_joints"}
    assert robot.until_reported(HEAD, "second publisher").level == ERROR
    sent = len(sim.commands)
    look(fixations, -0.3)
    time.sleep(0.3)
    sim.faults = set()
    robot.until(lambda: robot.health[HEAD].message == "still")
    assert len(sim.commands) == sent
    look(fixations, 1.0)
    robot.until(lambda: sim.simulated.pose.pan < 0.01)


def test_a_look_at_head_without_joint_states_stops_at_its_limit(robot):
    sim, fixations = ready(robot, "no_joints", **{"head.command": "look_at", "head.pan_max": 0.6})
    for _ in range(8):
        look(fixations, -0.3, sim.get_clock().now().to_msg())
        time.sleep(0.4)
    robot.until(lambda: sim.simulated.pose.pan > 0.59)
    assert sim.simulated.goal.pan == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(
    ("parameters", "level", "message"),
    [
        ({"head.pan_joint": "yaw"}, ERROR, "it has head_pan_joint, head_tilt_joint"),
        (
            {"head.joint_states_topic": "joints"},
            ERROR,
            "topics that have joint states: {}/joint_states",
        ),
        ({"head.command_topic": "neck"}, WARN, "no controller listens on {}/neck"),
    ],
)
def test_a_wrong_name_is_reported_with_what_there_is_instead(robot, parameters, level, message):
    robot.start(FaultySim)
    robot.start(HeadNode, parameters=parameters)
    assert robot.until_reported(HEAD, message.format(robot.namespace)).level == level
