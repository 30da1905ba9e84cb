import os

import pytest
from gaze_reader.ros.environment import THIS_MACHINE_ONLY


@pytest.fixture(scope="session", autouse=True)
def private_ros_network():
    """No test may see, or move, a real robot."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (
            THIS_MACHINE_ONLY | {"ROS_DOMAIN_ID": str(20 + os.getpid() % 80)}
        ).items():
            patch.setenv(name, value)
        if os.environ.get("ROS_DISTRO") == "humble":
            patch.setenv("ROS_LOCALHOST_ONLY", "1")
        yield


@pytest.fixture
def robot():
    pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')
    from ros_robot import Robot

    with Robot() as running:
        yield running
