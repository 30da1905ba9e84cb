import numpy as np
import pytest
from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.bag_topics import camera_topics
from ros_bags import write_bag
from rosbags.rosbag2 import CompressionMode

NOISE = list(np.random.default_rng(0).integers(0, 256, (40, 100, 100, 3), np.uint8))


def contents(path):
    with Bag(path) as bag:
        return [(e.nanoseconds, bytes(e.data)) for e in bag.entries(bag.topics)], bag.damage


@pytest.mark.parametrize(
    ("storage", "compression"),
    [("sqlite3", None), ("mcap", None), ("mcap", CompressionMode.STORAGE)],
)
@pytest.mark.parametrize("keep_metadata", [True, False])
def test_a_truncated_bag_gives_the_messages_before_the_cut_and_says_so(
    tmp_path, storage, compression, keep_metadata
):
    path = write_bag(
        tmp_path / "bag", NOISE, storage=storage, encoding="rgb8", compression=compression
    )
    whole, damage = contents(path)
    assert len(whole) == 40 and not damage
    (file,) = (file for file in path.iterdir() if file.suffix != ".yaml")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    if not keep_metadata:
        (path / "metadata.yaml").unlink()
    kept, damage = contents(path)
    assert 15 <= len(kept) <= 20 and kept == whole[: len(kept)]
    assert damage == [f"{file} is truncated"]


@pytest.mark.parametrize("compression", [CompressionMode.FILE, CompressionMode.MESSAGE])
def test_compressed_bags_and_lone_files_hold_the_same_messages(tmp_path, compression):
    plain = write_bag(tmp_path / "plain", NOISE[:3])
    packed = write_bag(tmp_path / "packed", NOISE[:3], storage="sqlite3", compression=compression)
    assert (
        contents(packed)
        == contents(next(plain.glob("*.mcap")))
        == contents(plain / "metadata.yaml")
    )


def test_the_files_of_a_split_bag_are_read_in_their_order(tmp_path):
    (tmp_path / "split").mkdir()
    for number in (2, 10):
        part = write_bag(tmp_path / str(number), NOISE[:number])
        next(part.glob("*.mcap")).rename(tmp_path / "split" / f"split_{number}.mcap")
    assert (
        contents(tmp_path / "split")[0][:3:2]
        == 2 * contents(tmp_path / "split/split_2.mcap")[0][:1]
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x.mcap", "no whole message"),
        ("x.db3", "no whole message"),
        ("x.bag", "ROS 1"),
        ("", "not a readable rosbag2"),
    ],
)
def test_what_is_no_bag_is_refused(tmp_path, name, cause):
    if name:
        (tmp_path / name).write_text("not a bag")
    with pytest.raises(GazeReaderError, match=cause):
        Bag(tmp_path / name)


def test_the_depth_images_of_a_camera_are_no_second_camera(tmp_path):
    cameras = ("/camera/color/image_raw", "/camera/depth/image_rect_raw")
    with Bag(write_bag(tmp_path / "bag", NOISE[:2], cameras=cameras, encoding="mono16")) as bag:
        assert camera_topics(bag) == ["/camera/color/image_raw"]


def test_with_several_cameras_it_asks_which_and_takes_the_answer(tmp_path):
    cameras = ("/left/image", "/right/image", "/gaze_reader/debug_image")
    with Bag(
        write_bag(tmp_path / "bag", NOISE[:2], cameras=cameras, encoding="mono8", joints=True)
    ) as bag:
        with pytest.raises(
            GazeReaderError,
            match=r"Which one\?.*\n  /left/image \(2 images\)\n  /right/image \(2 images\)$",
        ):
            camera_topics(bag)
        assert camera_topics(bag, "right/image") == ["/right/image", "/joint_states"]
        with pytest.raises(GazeReaderError, match="no images on /middle"):
            camera_topics(bag, "/middle")
