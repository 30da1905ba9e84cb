import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.sim_node import SimNode


def test_the_engine_that_is_named_is_the_one_that_runs(robot):
    with pytest.raises(GazeReaderError, match="MuJoCo's camera has no lens distortion"):
        robot.start(SimNode, parameters={"sim.engine": "mujoco", "sim.distortion": 0.1})
