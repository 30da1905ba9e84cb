"""The camera that a CameraInfo describes, for the images as they are published."""

import re
from functools import lru_cache
from typing import Any

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.camera import Camera

_RECTIFIED_TOPIC = re.compile(r"image_rect|(^|/)rect(ified)?(/|$)")
# Drivers repeat the same calibration with every frame.
_checked_camera = lru_cache(maxsize=4)(Camera.from_info)


def is_rectified_topic(topic: str) -> bool:
    return bool(_RECTIFIED_TOPIC.search(topic))


def camera_of(info: Any, rectified: bool) -> Camera | None:
    """None if the driver says that it is uncalibrated; an error if no camera could be so.

    K and D describe the raw lens and P the rectified image, both on the whole unbinned sensor.
    """
    name, matrix, lens = "K", tuple(info.k), (info.distortion_model, tuple(info.d))
    if rectified:
        lens = ("", ())
        if info.p[0]:
            name, matrix = "P", (*info.p[0:3], *info.p[4:7], *info.p[8:11])
    if not matrix[0]:
        return None
    camera = _checked_camera(info.width, info.height, matrix, *lens)
    if camera is None:
        fx, _, cx, _, fy, cy = matrix[:6]
        distortion = f" and D = {', '.join(f'{d:g}' for d in lens[1])}" if any(lens[1]) else ""
        raise GazeReaderError(
            f"no camera of {info.width}x{info.height} pixels has a {name} with "
            f"fx = {fx:g}, fy = {fy:g}, cx = {cx:g}, cy = {cy:g}{distortion}"
        )
    roi = info.roi
    # One that does not fit comes from a driver that has applied it to the matrices already.
    if 0 < roi.width <= info.width - roi.x_offset and 0 < roi.height <= info.height - roi.y_offset:
        camera = camera.cropped(roi.x_offset, roi.y_offset, roi.width, roi.height)
    if max(info.binning_x, info.binning_y) > 1:
        camera = camera.resized(
            max(camera.width // max(info.binning_x, 1), 1),
            max(camera.height // max(info.binning_y, 1), 1),
        )
    return camera
