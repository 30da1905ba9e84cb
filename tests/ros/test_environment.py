"""Who can reach a node, and how much shared memory it takes."""

import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from gaze_reader.ros import environment
from gaze_reader.ros.environment import (
    LOOPBACK_PROFILE,
    SHARED_MEMORY_PROFILE,
    keep_on_this_machine,
    use_shared_memory,
)

OLD_NAME, NEW_NAME = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
LOOPBACK = "0100007F"


@pytest.fixture
def humble(monkeypatch):
    monkeypatch.setattr(environment, "_rclpy_release", lambda: 3)


@pytest.fixture
def simulator(robot, pytestconfig):
    def start():
        sim = robot.spawn([sys.executable, pytestconfig.rootpath / "scripts" / "sim_head"])
        robot.until_reported("gaze_sim: camera", "running")
        return sim.pid

    return start


def test_the_shared_memory_profile_is_used_unless_the_user_has_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fresh, own, beside = {}, {NEW_NAME: "mine.xml"}, {}
    use_shared_memory(fresh)
    use_shared_memory(own)
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").touch()
    use_shared_memory(beside)
    assert set(fresh.values()) == {str(SHARED_MEMORY_PROFILE)} and SHARED_MEMORY_PROFILE.is_file()
    assert own == {NEW_NAME: "mine.xml"} and not beside


@pytest.mark.parametrize(
    ("named", "used"),
    [
        ("", LOOPBACK_PROFILE),
        ("/share/shared_memory.xml", LOOPBACK_PROFILE),
        ("own.xml", "own.xml"),
    ],
)
def test_on_humble_no_profile_of_ours_undoes_localhost_only(humble, named, used):
    variables = {"ROS_LOCALHOST_ONLY": "1", OLD_NAME: named}
    use_shared_memory(variables)
    assert variables[OLD_NAME] == str(used)


def test_on_humble_images_are_kept_here_by_the_settings_that_it_knows(humble):
    variables = {"ROS_LOCALHOST_ONLY": "0", OLD_NAME: "own.xml", "CYCLONEDDS_URI": "peers.xml"}
    keep_on_this_machine(variables)
    use_shared_memory(variables)
    assert variables["ROS_LOCALHOST_ONLY"] == "1" and "CYCLONEDDS_URI" not in variables
    assert variables[OLD_NAME] == str(LOOPBACK_PROFILE)


@pytest.mark.parametrize("own_settings", [False, True])
def test_the_simulator_listens_on_loopback_only_and_is_still_heard_here(
    simulator, own_settings, monkeypatch, tmp_path
):
    if own_settings:
        own = tmp_path / "own.xml"
        own.write_text(SHARED_MEMORY_PROFILE.read_text())
        monkeypatch.chdir(tmp_path)
        for name in ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml"):
            Path(name).write_text(own.read_text().replace('"gaze_reader"', '"own"'))
        for name, value in {OLD_NAME: own, NEW_NAME: own, "ROS_LOCALHOST_ONLY": 1}.items():
            monkeypatch.setenv(name, str(value))
    opened = {str(file.readlink()) for file in Path(f"/proc/{simulator()}/fd").iterdir()}
    sockets = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
    addresses = {row[1].partition(":")[0] for row in sockets if f"socket:[{row[9]}]" in opened}
    assert addresses == {LOOPBACK}


def test_the_four_nodes_of_a_launch_fit_the_shared_memory_of_a_container(simulator):
    maps = Path(f"/proc/{simulator()}/maps").read_text().splitlines()
    files = {line.split()[5] for line in maps if "/dev/shm/fast" in line}
    largest = max(Path(file).stat().st_size for file in files if Path(file).exists())
    two_frames, for_other_programs = 2 * 1920 * 1080 * 3, 8 << 20
    assert two_frames < largest < ((64 << 20) - for_other_programs) / 4


def test_a_node_kept_on_this_machine_starts_in_the_highest_domain():
    code = (
        "from gaze_reader.ros.environment import keep_on_this_machine; keep_on_this_machine()\n"
        "import rclpy; rclpy.init(domain_id=232); rclpy.create_node('last').destroy_node()"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
