"""Bags as another recorder would write them."""

import cv2
import numpy as np
from camera_encodings import image_fields
from rosbags.rosbag2 import CompressionFormat, StoragePlugin, Writer

from gaze_reader.ros.serialization import COMPRESSED_IMAGE, IMAGE, JOINT_STATE, typestore
from gaze_reader.sim.page import PAPER, render_page

START = 1_700_000_000 * 10**9
TYPES = typestore().types


def card(text, size=(640, 480)):
    page = render_page(text)[: size[1], : size[0]]
    padding = ((0, size[1] - page.shape[0]), (0, size[0] - page.shape[1]))
    return cv2.cvtColor(np.pad(page, padding, constant_values=PAPER), cv2.COLOR_GRAY2BGR)


def write_bag(
    path,
    pictures,
    *,
    storage="mcap",
    encoding="jpeg",
    cameras=("/cam/image_raw",),
    joints=False,
    compression=None,
    rate=10,
):
    writer = Writer(path, version=8, storage_plugin=StoragePlugin[storage.upper()])
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    kind, suffix = (COMPRESSED_IMAGE, "/compressed") if encoding == "jpeg" else (IMAGE, "")
    with writer:
        links = [
            writer.add_connection(name + suffix, kind, typestore=typestore()) for name in cameras
        ]
        if joints:
            links.insert(
                0, writer.add_connection("/joint_states", JOINT_STATE, typestore=typestore())
            )
        for index, picture in enumerate(pictures):
            time = START + index * 10**9 // rate
            for link in links:
                message = _message(link.msgtype, time, picture, encoding)
                if "depth" in link.topic:
                    message.encoding = "16UC1"
                writer.write(link, time, typestore().serialize_cdr(message, link.msgtype))
    return path


def _message(kind, time, picture, encoding):
    stamp = TYPES["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
    header = TYPES["std_msgs/msg/Header"](stamp, "lens")
    if kind == JOINT_STATE:
        return TYPES[kind](header, ["head_pan_joint", "head_tilt_joint"], *[np.zeros(2)] * 3)
    if kind == COMPRESSED_IMAGE:
        return TYPES[kind](header, "jpeg", cv2.imencode(".jpg", picture)[1].ravel())
    return TYPES[kind](header, **image_fields(picture, encoding))
