"""Standard messages to and from their bytes, with no ROS installed and without copying pixels."""

from functools import cache
from typing import Any, NamedTuple

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from gaze_reader.errors import GazeReaderError

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
IMAGE_TYPES = (IMAGE, COMPRESSED_IMAGE)
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
JOINT_STATE = "sensor_msgs/msg/JointState"
POINT_STAMPED = "geometry_msgs/msg/PointStamped"
STRING = "std_msgs/msg/String"


class Entry(NamedTuple):
    """One serialised message, and when it was recorded."""

    topic: str
    type: str
    nanoseconds: int
    data: bytes


@cache
def typestore() -> Typestore:
    """The messages used here have kept their layout in every ROS 2 since Foxy."""
    return get_typestore(Stores.ROS2_JAZZY)


def deserialize(data: bytes, message_type: str) -> Any:
    try:
        return typestore().deserialize_cdr(memoryview(data), message_type)
    except SerdeError as error:
        raise GazeReaderError(f"a {message_type} message is damaged") from error


def serialize_text(text: str) -> bytes:
    return bytes(typestore().serialize_cdr(typestore().types[STRING](data=text), STRING))


def stamp_nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * 1_000_000_000 + stamp.nanosec)
