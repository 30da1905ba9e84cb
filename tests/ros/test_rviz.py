from pathlib import Path

import numpy as np
import pytest
import yaml

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.ros import topics
from gaze_reader.ros.sim_node import OPTICAL_FRAME

CONFIG = Path(__file__).parents[2] / "config/gaze_reader.rviz"
MANAGER = yaml.safe_load(CONFIG.read_text())["Visualization Manager"]


def test_it_shows_the_readers_topics_in_the_simulators_frame():
    shown = {display["Topic"]["Value"] for display in MANAGER["Displays"]}
    assert shown == {topics.MARKERS, topics.DEBUG_IMAGE}
    assert MANAGER["Global Options"]["Fixed Frame"] == OPTICAL_FRAME


def test_the_orbit_view_looks_the_way_the_camera_does_and_is_upright():
    yaw, pitch = (MANAGER["Views"]["Current"][name] for name in ("Yaw", "Pitch"))
    forward = -np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])
    right = np.cross(forward, (0, 0, 1))
    assert forward[2] > 0.9
    assert right / np.linalg.norm(right) == pytest.approx([1, 0, 0], abs=0.01)
