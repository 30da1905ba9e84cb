import json
import mmap
import time
import weakref
from pathlib import Path

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

import cv2
import numpy as np
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.ros import topics
from gaze_reader.ros.diagnostics import ERROR, WARN
from gaze_reader.ros.head_node import HeadNode
from gaze_reader.ros.images import decode
from gaze_reader.ros.messages import image_message
from gaze_reader.ros.reader_node import ReaderNode
from gaze_reader.sim.page import render_page
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from ros_bags import card
from ros_faults import FaultySim
from ros_robot import CARD, FIXED, SMALL_CARD, WIDE_POSTER
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import MarkerArray

CAMERA = "gaze_reader: camera"


def change(robot, label):
    return robot.call(
        ChangeState, "gaze_reader/change_state", transition=Transition(label=label)
    ).success


def set_parameter(robot, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    return robot.call(SetParameters, "gaze_reader/set_parameters", parameters=parameters).results[0]


def test_a_card_gives_words_lines_fixations_markers_a_picture_and_health(robot):
    started = time.time()
    markers, pictures = (
        robot.hear(MarkerArray, topics.MARKERS),
        robot.hear(Image, topics.DEBUG_IMAGE, 1),
    )
    reader = robot.start(ReaderNode, parameters=FIXED, remap=["image_raw:=eye/image"])
    robot.until(
        lambda: (
            robot.listener.count_publishers(topics.MARKERS)
            and reader.count_subscribers(topics.MARKERS)
        )
    )
    robot.start(FaultySim, parameters=SMALL_CARD | {"camera.topic": "eye/image"})
    assert robot.until_read(CARD) == CARD.split()
    robot.until(lambda: [line.data for line in robot.lines] == CARD.splitlines())
    assert set(robot.records[0]) == {
        "text",
        "confidence",
        "box",
        "line",
        "fixations",
        "predicted",
        "novel",
        "block",
        "stamp",
    }
    assert {f.header.frame_id for f in robot.until(lambda: robot.fixations)} == {
        "camera_optical_frame"
    }
    robot.until(lambda: [m.text for a in markers for m in a.markers if m.text] == CARD.split())
    robot.until(lambda: pictures and np.ptp(decode(pictures[-1]), axis=2).max() > 50)
    robot.until_reported("gaze_reader: reader", "resting")
    robot.until(
        lambda: "latency p95 (ms)" in [v.key for v in robot.health["gaze_reader: reader"].values]
    )
    values = {v.key: v.value for v in robot.until_reported(CAMERA, "images are coming").values}
    assert float(values["frame rate (Hz)"]) > 0
    assert reader.live.intake.calibration, "CameraInfo is found beside the remapped images"
    late = robot.hear(String, topics.WORDS, topics.latched(100))
    robot.until(lambda: len(late) == len(CARD.split()))
    late = robot.hear(String, topics.BLOCKS, topics.latched(100))
    block = json.loads(robot.until(lambda: late)[-1].data)
    assert (block["state"], block["text"]) == ("read", CARD)
    assert {record["block"] for record in robot.records} == {block["id"]}
    assert all(started < each["stamp"] < time.time() for each in (block, *robot.records))


def test_read_the_view_and_the_markers_leave_out_what_was_replaced(robot):
    markers, beliefs = robot.hear(MarkerArray, topics.MARKERS), robot.hear(String, topics.BELIEF, 1)
    robot.start(ReaderNode, parameters=FIXED)
    camera, shown = robot.publisher(Image, "image_raw"), [" "]
    robot.listener.create_timer(0.1, lambda: camera.publish(image_message(Header(), card(*shown))))

    def marked():
        standing = {}
        for marker in (m for array in markers for m in array.markers if m.ns != "gaze"):
            standing[marker.id] = marker.text
            if marker.action == marker.DELETEALL:
                standing.clear()
        return sorted(filter(None, standing.values()))

    def viewed():
        return beliefs and [word["text"] for word in json.loads(beliefs[-1].data)["words"]]

    for middle in ("Door is unlocked", "Door is locked"):
        shown[0] = text = f"Storage room\n{middle}\nAsk at the desk"
        robot.until(lambda text=text: robot.blocks and robot.blocks[-1]["text"] == text)
        answer = robot.call(Trigger, "gaze_reader/read")
        assert (answer.success, answer.message) == (True, text)
    robot.until(lambda: viewed() == text.split() and marked() == sorted(text.split()))


def test_read_pause_and_forget(robot):
    sim = robot.start(FaultySim, parameters=SMALL_CARD)
    robot.start(ReaderNode, parameters=FIXED)
    answer = robot.call(Trigger, "gaze_reader/read")
    assert (answer.success, answer.message) == (True, CARD)
    assert robot.call(Trigger, "gaze_reader/forget").success
    robot.until(lambda: robot.words == 2 * CARD.split())

    assert robot.call(SetBool, "gaze_reader/pause", data=True).message == "paused"
    robot.until(lambda: not sim.images.get_subscription_count())
    show = robot.publisher(String, topics.SIM_TEXT)
    for text, expected in (
        ("Closed today", (True, "Closed today")),
        (" ", (False, "no text in view")),
    ):
        before = sim.simulated.world
        show.publish(String(data=text))
        robot.until(lambda before=before: sim.simulated.world is not before)
        answer = robot.call(Trigger, "gaze_reader/read")
        assert (answer.success, answer.message) == expected
        robot.until(lambda: robot.state == "paused")


def test_the_lifecycle_and_that_deactivating_stops_a_move_half_way(robot):
    slow = {
        "head.command": "positions",
        "head.pan_speed": 0.01,
        "head.tilt_speed": 0.01,
        "head.timeout": 30.0,
    }
    sim = robot.start(FaultySim, parameters=WIDE_POSTER | slow)
    robot.start(HeadNode, parameters=slow)
    robot.start(ReaderNode, parameters=slow | {"autostart": False, "lexicon": "missing.tsv"})
    assert not change(robot, "configure")
    assert not robot.call(Trigger, "gaze_reader/read").success
    assert set_parameter(robot, "lexicon", "").successful
    assert change(robot, "configure") and change(robot, "activate")
    assert "read once" in set_parameter(robot, "language", "it").reason
    robot.until(lambda: len(sim.commands) > 5)
    assert change(robot, "deactivate")
    robot.until_reported("gaze_head: head", "held: the reader is inactive")
    sent = len(sim.commands)
    time.sleep(0.5)
    assert len(sim.commands) == sent
    assert change(robot, "cleanup") and change(robot, "shutdown")


def test_reconfiguring_does_not_grow_the_node(robot):
    robot.start(FaultySim, parameters=SMALL_CARD)
    reader, megabytes = robot.start(ReaderNode, parameters=FIXED), []
    for _ in range(4):
        robot.until(lambda: reader.live.intake.event_count)
        dropped = weakref.ref(reader.live.intake.reader)
        assert change(robot, "deactivate") and change(robot, "cleanup")
        assert dropped() is None
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        megabytes.append(pages * mmap.PAGESIZE / 1e6)
        assert change(robot, "configure") and change(robot, "activate")
    assert megabytes[-1] - megabytes[0] < 30, "each reader takes 35 MB"


def test_an_impossible_calibration_is_reported_and_reading_goes_on(robot):
    robot.start(FaultySim, "identity_info", parameters=SMALL_CARD)
    robot.start(ReaderNode, parameters=FIXED)
    assert robot.until_reported(CAMERA, "reading without a calibration").level == WARN
    assert robot.until_read(CARD) == CARD.split()


def test_with_no_images_it_names_the_topics_that_have_some(robot):
    robot.start(FaultySim, parameters={"camera.topic": "eye/rgb"})
    robot.start(ReaderNode)
    assert robot.until_reported(CAMERA, f"{robot.namespace}/eye/rgb").level == ERROR
    assert robot.health[CAMERA].message.startswith(
        f"no images on {robot.namespace}/image_raw; topics that"
    )


def test_an_unusable_image_is_reported_and_reading_resumes(robot):
    robot.start(ReaderNode, parameters=FIXED)
    camera = robot.publisher(Image, "image_raw")
    depth = Image(width=2, height=2, step=8, encoding="32FC1", data=bytes(16))
    timer = robot.listener.create_timer(0.1, lambda: camera.publish(depth))
    assert robot.until_reported(CAMERA, "'32FC1'").level == ERROR
    timer.cancel()
    robot.start(FaultySim, parameters=SMALL_CARD)
    assert robot.until_read(CARD) == CARD.split()


def test_a_slow_reader_takes_the_newest_frame_and_not_a_queue(robot):
    reader, ages = robot.start(ReaderNode, parameters=FIXED), []
    camera, sent = robot.publisher(Image, "image_raw"), [0]

    def send():
        sent[0] += 1
        camera.publish(
            Image(width=8, height=8, step=8, encoding="mono8", data=bytes([sent[0] % 256] * 64))
        )

    def dawdle(news):
        if isinstance(news, Frame):
            ages.append((sent[0] - int(news.image[0, 0])) % 256)
            time.sleep(0.2)

    reader.listeners.append(dawdle)
    robot.listener.create_timer(0.02, send)
    robot.until(lambda: len(ages) >= 8)
    assert min(ages[-4:]) <= 3


def test_a_webcam_that_is_missing_is_named_and_read_when_it_comes(robot, tmp_path):
    from gaze_reader.sim.worlds import Webcam

    device, sim = tmp_path / "video0.avi", robot.start(FaultySim, parameters={"sim.source": "99"})
    robot.start(ReaderNode, parameters=FIXED)
    assert robot.until_reported("gaze_sim: camera", "/dev/video99 is missing").level == ERROR
    robot.until_reported(CAMERA, "though it has a publisher")
    sim.simulated.world = Webcam(device)
    robot.until_reported("gaze_sim: camera", "video0.avi is missing")
    page = render_page(CARD)[:160, :480]
    video = cv2.VideoWriter(
        str(tmp_path / "new.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, page.shape[::-1], False
    )
    for _ in range(60):
        video.write(page)
    video.release()
    (tmp_path / "new.avi").rename(device)
    assert robot.until_read(CARD) == CARD.split()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"planner": "guess"}, "must be one of bayes"),
        ({"head.deadband": 7.0}, "head.deadband"),
        ({"camera.topic": "left eye"}, "camera.topic is 'left eye'"),
        ({"head.joint_states_topic": "a//b"}, "head.joint_states_topic"),
        ({"head.pan_sped": 0.1}, "did you mean head.pan_speed"),
        ({"config": "tiaog"}, "tiago"),
    ],
)
def test_a_bad_parameter_stops_the_node_with_its_name(robot, parameters, cause):
    with pytest.raises(GazeReaderError, match=cause):
        robot.start(ReaderNode, parameters=parameters)
