import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.ros.player_node import PlayerNode
from gaze_reader.ros.reader_node import ReaderNode
from ros_bags import START, card, write_bag
from ros_robot import FIXED
from rosgraph_msgs.msg import Clock


def test_playback_waits_for_the_reader_and_each_loop_is_read_afresh(robot, tmp_path):
    bag = write_bag(tmp_path / "bag", [card("Mind the gap")] * 15)
    remap = [f"/clock:={robot.namespace}/clock"]
    ticks = robot.hear(Clock, "clock")
    robot.start(PlayerNode, parameters={"bag.path": str(bag), "bag.loop": True}, remap=remap)
    robot.until(lambda: robot.listener.count_publishers("image_raw/compressed"))
    assert not ticks
    robot.start(ReaderNode, parameters=FIXED | {"use_sim_time": True}, remap=remap)
    robot.until(lambda: robot.words[-6:] == 2 * ["Mind", "the", "gap"])
    assert {tick.clock.sec for tick in ticks} == {START // 10**9, START // 10**9 + 1}
