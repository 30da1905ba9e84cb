import numpy as np
import pytest
from gaze_reader.geometry.camera import Camera
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.camera_info import camera_of
from gaze_reader.ros.config import load_config
from gaze_reader.ros.recording import Recorder
from gaze_reader.ros.replay import Replay
from gaze_reader.ros.serialization import CAMERA_INFO, Entry, typestore
from hypothesis import given
from hypothesis import strategies as st
from ros_bags import START, TYPES, card, write_bag

RAW = Camera(640, 480, 400, 400, 322, 236, "equidistant", (-0.03, 0.01, 0.0, 0.0))
RECTIFIED = Camera(640, 480, 330, 330, 310, 240)


def info(k=RAW.matrix, p=RECTIFIED.matrix, binning=(0, 0), roi=(0, 0, 0, 0)):
    header = TYPES["std_msgs/msg/Header"](TYPES["builtin_interfaces/msg/Time"](0, 0), "lens")
    left, top, width, height = roi
    window = TYPES["sensor_msgs/msg/RegionOfInterest"](left, top, height, width, False)
    matrices = (
        np.ravel(matrix).astype(float)
        for matrix in (RAW.distortion, k, np.eye(3), p @ np.eye(3, 4))
    )
    return TYPES[CAMERA_INFO](header, 480, 640, RAW.model, *matrices, *binning, window)


def replayed(folder, message, topic="/cam/image_raw", parameters=None):
    with Bag(write_bag(folder / "images", [card("Mind the gap")] * 3, cameras=[topic])) as source:
        images = list(source.entries(source.topics))
    with Recorder(folder / "bag") as recorder:
        recorder.note(START - 2, parameters={"fixed_camera": True} | (parameters or {}))
        data = bytes(typestore().serialize_cdr(message, CAMERA_INFO))
        for entry in (Entry("/cam/camera_info", CAMERA_INFO, START - 1, data), *images):
            recorder.write(entry)
    with Bag(folder / "bag") as bag:
        replay = Replay(bag)
        return replay, list(replay)


@pytest.mark.parametrize(
    ("topic", "profile", "expected"),
    [
        ("/rectory/image_raw", "", RAW),
        ("/cam/image_rect_color", "", RECTIFIED),
        ("/zed/rgb/color/rect/image", "", RECTIFIED),
        ("/teleop_camera/left_image/image_raw", "reachy2", RECTIFIED),
    ],
)
def test_rectified_images_are_described_by_p(tmp_path, topic, profile, expected):
    replay, _ = replayed(tmp_path, info(), topic, load_config(profile))
    assert not replay.problems and replay.intake.frame.camera == expected


def test_rectified_images_without_a_p_keep_k_but_not_the_distortion():
    assert camera_of(info(p=np.zeros((3, 3))), True) == Camera(640, 480, 400, 400, 322, 236)


@given(st.booleans(), st.integers(0, 300), st.integers(0, 200), *[st.sampled_from([1, 2, 4])] * 2)
def test_a_binned_pixel_of_a_window_has_the_ray_of_its_place_on_the_sensor(
    rectified, left, top, across, down
):
    camera = camera_of(info(binning=(across, down), roi=(left, top, 320, 240)), rectified)
    assert (camera.width, camera.height) == (320 // across, 240 // down)
    on_sensor = (left + 20.5 * across - 0.5, top + 30.5 * down - 0.5)
    expected = (RECTIFIED if rectified else RAW).rays(on_sensor)
    assert camera.rays((20, 30)) == pytest.approx(expected)


def test_a_window_that_does_not_fit_is_ignored():
    assert camera_of(info(roi=(100, 100, 640, 480)), False) == RAW


def test_an_identity_k_is_no_calibration_and_is_named(tmp_path):
    replay, news = replayed(tmp_path, info(k=np.eye(3)))
    assert "Mind the gap" in [getattr(item, "text", "") for item in news]
    assert replay.intake.frame.camera is None
    assert "K with fx = 1, fy = 1" in replay.problems[CAMERA_INFO]
