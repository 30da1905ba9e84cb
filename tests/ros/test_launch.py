"""The launch files under the real `ros2 launch`, from a built and sourced workspace."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

import pytest

# Importing it would stop every later logger from reaching pytest's caplog.
if not find_spec("launch_ros"):
    pytest.skip("needs launch_ros, which only a ROS 2 installation has", allow_module_level=True)

from ament_index_python import get_packages_with_prefixes
from gaze_reader.ros.config import load_config
from ros_bags import card, write_bag
from ros_robot import CARD, PATIENCE, share_in_order

if not (
    shutil.which("ros2")
    and os.environ.get("AMENT_PREFIX_PATH")
    and "gaze_reader" in get_packages_with_prefixes()
):
    pytest.skip("needs `colcon build` and its install/setup.bash", allow_module_level=True)


@contextmanager
def launched(robot, name, *arguments, deaths=0):
    """Ends with the Ctrl-C of a terminal, which every node must take cleanly."""
    command = [
        "ros2",
        "launch",
        "gaze_reader",
        f"{name}.launch.py",
        f"namespace:={robot.namespace}",
        *arguments,
    ]
    launch = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        yield launch
    finally:
        os.killpg(launch.pid, signal.SIGINT)
        log = launch.communicate(timeout=PATIENCE)[0]
        print(log)
    assert launch.returncode == 0 and "Traceback" not in log
    assert log.count("process has finished cleanly") == log.count("process started") - deaths > 1


def nodes_of(launch):
    """The command line of each node, by its process id."""
    lists = Path(f"/proc/{launch.pid}/task").glob("*/children")
    pids = [int(pid) for children in lists for pid in children.read_text().split()]
    return {pid: Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ") for pid in pids}


def test_sim_reads_its_text_and_serves_the_live_view(robot):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with launched(robot, "sim", f"text:={CARD}", "view:=true", f"view_port:={port}"):
        assert robot.until_read(CARD) == CARD.split()
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as browser:
            browser.request("GET", "/")
            assert browser.getresponse().status == 200


def test_sim_reads_the_verbs_in_the_paper_configuration(robot):
    page = load_config("paper")["sim.text"]
    with launched(robot, "sim", "config:=paper"):
        robot.until(lambda: robot.words and robot.state == "resting", 5 * PATIENCE)
    assert share_in_order(robot.words, page) >= 0.9
    assert any(record["predicted"] for record in robot.records)


def test_robot_says_what_it_waits_for(robot):
    with launched(robot, "robot", "config:=tiago", "image_topic:=eye/rgb"):
        robot.until_reported("gaze_reader: camera", f"no images on {robot.namespace}/eye/rgb")
        robot.until_reported("gaze_head: head", "no joint states")


def test_webcam_names_a_missing_device_and_keeps_every_node_on_this_machine(robot):
    with launched(robot, "webcam", "source:=99") as launch:
        robot.until_reported("gaze_sim: camera", "/dev/video99 is missing")
        assert ["--local" in command for command in nodes_of(launch).values()] == 3 * [True]


def test_respawn_brings_back_a_killed_reader(robot):
    with launched(robot, "sim", f"text:={CARD}", "respawn:=true", deaths=1) as launch:
        robot.until_read(CARD)
        (reader,) = [pid for pid, command in nodes_of(launch).items() if "/reader " in command]
        os.kill(reader, signal.SIGKILL)
        robot.until(lambda: robot.words == 2 * CARD.split())


def test_a_bad_argument_ends_the_launch_and_is_named():
    command = ["ros2", "launch", "gaze_reader", "robot.launch.py", "planner:=guess"]
    launch = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert "planner is 'guess'" in launch.stdout


def test_replay_reads_a_short_bag_each_time_it_loops(robot, tmp_path):
    bag = write_bag(tmp_path / "bag", [card("Mind the gap")] * 30)
    with launched(robot, "replay", f"bag:={bag}", "loop:=true", "config:=tiago"):
        robot.until(lambda: robot.words[-6:] == 2 * ["Mind", "the", "gap"])
