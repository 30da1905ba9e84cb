"""demo, run and calibrate, as a user starts them."""

import json
import signal
import subprocess
from subprocess import PIPE

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

import cv2
from gaze_reader import SimSettings, open_head
from gaze_reader.cli.main import main
from gaze_reader.reading.events import Fixation, TextBlock, Word
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.config import load_config
from gaze_reader.ros.recording import NOTES_TOPIC, Recorder
from gaze_reader.ros.replay import Replay
from gaze_reader.ros.serialization import deserialize
from ros_faults import FaultySim
from ros_robot import CARD, GAZE_READER, PATIENCE, POSTER, WIDE_POSTER, share_in_order


def test_run_reads_a_wide_poster_through_another_process_and_its_bag_replays_the_same(
    robot, tmp_path
):
    run = robot.spawn(
        [*GAZE_READER, "run", "--json", "--record", tmp_path / "bag"], stdout=PIPE, stderr=PIPE
    )
    robot.until_reported("gaze_reader: camera", "no images")
    robot.start(FaultySim, parameters=WIDE_POSTER)
    assert share_in_order(robot.until_read(POSTER), POSTER) >= 0.95
    run.send_signal(signal.SIGTERM)
    printed, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 0 and "Traceback" not in errors
    assert [json.loads(line) for line in printed.splitlines()] == robot.records

    with Bag(tmp_path / "bag") as bag:
        events = [event for event in Replay(bag) if isinstance(event, Word | TextBlock | Fixation)]
        recorded = bag.entries([f"{robot.namespace}/gaze_reader/blocks"])
        blocks = [deserialize(entry.data, entry.type).data for entry in recorded]
        assert not bag.damage
    words = [json.dumps(e.record(), ensure_ascii=False) for e in events if isinstance(e, Word)]
    assert words == printed.splitlines()
    assert blocks and robot.until(lambda: robot.blocks == [json.loads(block) for block in blocks])
    assert blocks == [json.dumps(e.record()) for e in events if isinstance(e, TextBlock)]
    rays = [tuple(event.ray) for event in events if isinstance(event, Fixation)]
    assert rays and rays == [(f.point.x, f.point.y, f.point.z) for f in robot.fixations]

    # As `ros2 bag record` would have it: the same topics, without the reader's notes.
    with Bag(tmp_path / "bag") as bag, Recorder(tmp_path / "plain") as plain:
        for entry in bag.entries(set(bag.topics) - {NOTES_TOPIC}):
            plain.write(entry)
    with Bag(tmp_path / "plain") as bag:
        assert [news.text for news in Replay(bag) if isinstance(news, Word)] == robot.words


def test_another_cameras_calibration_is_dropped_and_each_word_comes_once(robot, tmp_path, capsys):
    dropped = "the images contradict this calibration, so it was dropped"
    run = robot.spawn(
        [*GAZE_READER, "run", "--blocks", "--record", tmp_path / "bag"], stdout=PIPE, stderr=PIPE
    )
    robot.until_reported("gaze_reader: camera", "no images")
    robot.start(FaultySim, "usb_cam_info", parameters=WIDE_POSTER)
    robot.until_read(POSTER)
    robot.until_reported("gaze_reader: camera", dropped)
    run.send_signal(signal.SIGTERM)
    printed, errors = run.communicate(timeout=PATIENCE)
    assert robot.words == POSTER.split()
    assert printed.endswith(f"{POSTER}\n\n") and errors.count(dropped) == 1
    assert main(["replay", str(tmp_path / "bag"), "--blocks"]) == 0
    replayed = capsys.readouterr()
    assert replayed.out == printed and replayed.err.count(dropped) == 1


def test_demo_drives_past_a_shelf_prints_its_tags_and_exits(tmp_path):
    demo = subprocess.run(
        [*GAZE_READER, "demo", "--world", "shelf", "--speed", "0.8"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert demo.returncode == 0, demo.stderr
    tag = open_head(SimSettings(world="shelf")).scenery.signs[0]
    assert set(tag.text.split()) & set(demo.stdout.split())


def test_demo_prints_the_page_saves_its_scanpath_and_exits(tmp_path):
    demo = subprocess.run(
        [*GAZE_READER, "demo", "--text", CARD],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (demo.returncode, demo.stdout) == (0, CARD + "\n"), demo.stderr
    assert cv2.imread(str(tmp_path / "scanpath.png")).std() > 10


def test_ctrl_c_twice_ends_a_node_without_a_traceback(robot, pytestconfig):
    script = pytestconfig.rootpath / "scripts" / "head"
    node = robot.spawn([GAZE_READER[0], script], stderr=PIPE)
    robot.until_reported("gaze_head: head", "no joint states")
    node.send_signal(signal.SIGINT)
    node.send_signal(signal.SIGINT)
    assert "Traceback" not in node.communicate(timeout=PATIENCE)[1]
    assert node.returncode == 0


def test_calibrate_writes_a_profile_of_the_real_head(robot, tmp_path):
    real = {
        "config": "tiago",
        "head.pan_sign": -1,
        "head.camera_roll": 0.2,
        "sim.field_of_view": 0.7,
    }
    sim = robot.start(FaultySim, "no_info", parameters=WIDE_POSTER | real | {"sim.delay": 0.3})
    command = [
        *GAZE_READER,
        "calibrate",
        "--config",
        "tiago",
        "--wait",
        "60",
        "-o",
        tmp_path / "head.yaml",
    ]
    assert robot.spawn(command, stdout=PIPE).wait(PATIENCE) == 0
    profile = load_config(str(tmp_path / "head.yaml"))
    assert (profile["head.pan_sign"], profile["head.tilt_sign"]) == (-1, -1)
    assert profile["head.pan_joint"] == "head_1_joint"
    assert profile["head.camera_roll"] == pytest.approx(0.2, abs=0.03)
    assert profile["field_of_view"] == pytest.approx(0.7, rel=0.05)
    assert sim.simulated.pose == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize("arguments", [["calibrate", "-o"], ["run", "--record"]])
def test_an_existing_file_is_never_replaced(arguments, tmp_path):
    (tmp_path / "mine").write_text("mine")
    refused = subprocess.run(
        [*GAZE_READER, *arguments, tmp_path / "mine"],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert refused.returncode == 2 and "exists" in refused.stderr
    assert (tmp_path / "mine").read_text() == "mine"
