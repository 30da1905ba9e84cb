"""Which of a bag's topics are one camera's images, calibration and joint states."""

from contextlib import suppress
from os.path import commonprefix

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.images import decode
from gaze_reader.ros.node_settings import sibling_info_topic
from gaze_reader.ros.recording import NOTES_TOPIC
from gaze_reader.ros.serialization import CAMERA_INFO, IMAGE_TYPES, JOINT_STATE, deserialize

_NOT_CAMERAS = ("gaze_reader/debug_image", "gaze_reader/sim/image", "/compressedDepth")


def camera_topics(bag: Bag, wanted: str = "", joint_states: str = "joint_states") -> list[str]:
    """The image topic, then the CameraInfo and joint states that go with it, if there are any."""
    if NOTES_TOPIC in bag.topics and not wanted:
        return bag.topics_of(*IMAGE_TYPES, CAMERA_INFO, JOINT_STATE)
    images = _image_topic(bag, wanted)
    infos = bag.topics_of(CAMERA_INFO)
    beside = (sibling_info_topic(images), f"{images.removesuffix('/compressed')}/camera_info")
    # A lone CameraInfo elsewhere is this camera's only if there is no other camera.
    infos = [t for t in infos if t in beside] or (
        infos if len(infos) == len(_cameras(bag)) == 1 else []
    )
    states = [t for t in bag.topics_of(JOINT_STATE) if t.endswith(joint_states.lstrip("/"))]
    states.sort(
        key=lambda topic: (-len(commonprefix([topic.split("/"), images.split("/")])), len(topic))
    )
    return [images, *infos[:1], *states[:1]]


def _cameras(bag: Bag) -> list[str]:
    """Raw and compressed images of one camera count once, as the raw ones."""
    topics = [t for t in bag.topics_of(*IMAGE_TYPES) if not t.endswith(_NOT_CAMERAS)]
    if len(topics) > 1:
        topics = [t for t in topics if _first_image_is_usable(bag, t)] or topics
    return [
        t
        for t in topics
        if not (t.endswith("/compressed") and t.removesuffix("/compressed") in topics)
    ]


def _first_image_is_usable(bag: Bag, topic: str) -> bool:
    """Not so for the depth images of an RGB-D camera, or for a topic with no message."""
    with suppress(GazeReaderError):
        for entry in bag.entries([topic]):
            return decode(deserialize(entry.data, entry.type), preview=True).size > 0
    return False


def _image_topic(bag: Bag, wanted: str) -> str:
    cameras = _cameras(bag)
    if not cameras:
        others = ", ".join(bag.topics) or "none"
        raise GazeReaderError(f"{bag.path} has no images; its topics: {others}")
    listed = "".join(f"\n  {topic} ({bag.topics[topic].messages} images)" for topic in cameras)
    if wanted:
        for name in (wanted, f"{wanted}/compressed"):
            for topic in bag.topics_of(*IMAGE_TYPES):
                if topic.lstrip("/") == name.lstrip("/"):
                    return topic
        raise GazeReaderError(f"{bag.path} has no images on {wanted}; its cameras:{listed}")
    if len(cameras) > 1:
        raise GazeReaderError(
            f"{bag.path} has several cameras. Which one? Name its topic (--topic):{listed}"
        )
    return cameras[0]
